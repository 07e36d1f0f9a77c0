/* The runtime's own threads. They take none of the program's signals, and each can report its own crash. */
#ifndef SWEMU_ENGINE_HOST_THREAD_H
#define SWEMU_ENGINE_HOST_THREAD_H

/* Starts a detached thread, on the stack of a slot if one is given. Returns 0 or an errno value. */
int thread_start(const char *name, void *(*body)(void *), void *argument, void *stack);

/* Gives the calling thread a stack for signal handlers, unless it has one. */
void thread_prepare_for_crash(void);

int thread_count_own(void);

#endif

/* The threads of this process, as /proc/self/task shows them. Each is known by its kernel id. */
#ifndef SWEMU_ENGINE_HOST_TASKS_H
#define SWEMU_ENGINE_HOST_TASKS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_TASKS = 2048
};

/* Fills `ids`, from the oldest thread on. Returns how many there are, or -1 if it cannot list them all. */
int tasks_list(unsigned long ids[MOST_TASKS]);

/* Much quicker than listing them. */
int tasks_count(void);

unsigned long task_self(void);

/* Whether a runtime of swemu has started the thread. */
bool task_is_ours(unsigned long id);

enum task_state {
    TASK_BUSY,    /* it runs, could run, or is in any other system call */
    TASK_NAPS,    /* in sleep or the like */
    TASK_SERVES,  /* in poll or epoll, as MPI's own threads are */
    TASK_WAITS,   /* for another thread, with a time limit */
    TASK_BLOCKED, /* until another thread or a signal wakes it */
    TASK_GONE,    /* or the kernel does not tell */
};

struct task_status {
    enum task_state state;
    int64_t cpu_nanoseconds; /* if two looks give the same, it has not run in between */
};

struct task_status task_status(unsigned long id);

#endif

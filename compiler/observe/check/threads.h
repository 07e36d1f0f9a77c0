/* Tells the checker where a master's thread may synchronise with another: see abi/thread_hooks.h. */
#ifndef SWEMU_COMPILER_OBSERVE_CHECK_THREADS_H
#define SWEMU_COMPILER_OBSERVE_CHECK_THREADS_H

#include "compiler/observe/check/accesses.h"

/* Call it for each function before its accesses are instrumented. */
void threads_observe(struct observer *observer);

#endif

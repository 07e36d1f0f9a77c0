/* The master's calls in the two native builds, floor.c and threads.c. */
#ifndef SWEMU_BENCH_NATIVE_ATHREAD_H
#define SWEMU_BENCH_NATIVE_ATHREAD_H

#include <stdio.h>
#include <stdlib.h>

struct job;

#define SLAVE_FUN(name) slave_##name
#define athread_spawn(name, job) native_spawn(slave_##name, job)

void athread_init(void);
void native_spawn(void (*kernel)(struct job *), struct job *job);
void athread_join(void);

#endif

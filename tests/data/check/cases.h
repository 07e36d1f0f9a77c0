/* What the files of kernels/ share. Each is compiled for both sides, once as it is and once with -DMENDED=1.
 * A comment at the end of a line says what the faulty build must report there, and nothing else may be:
 *
 *     // error KIND TEXT      or `warning`; TEXT is part of the message
 *     // note                 some finding has a note on this line
 *
 * A case without such comments is a correct program. */
#ifndef CASES_H
#define CASES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef MENDED
#define MENDED 0
#endif

enum {
    CORES = 64,
    N = 256,
    ROW = N * sizeof(double)
};

struct job {
    double *a, *b; /* CORES rows each, from malloc */
    int n;
};

/* a[i][j] is i * N + j + 1, and the rest are zeros. */
extern double a[CORES][N], b[CORES][N], total;
extern int counts[CORES];
extern volatile int flags[CORES];

struct entry {
    const char *name;
    void (*run)(struct job *);
};

/* main runs the MASTER of the name that it is given, or else spawns the KERNEL of that name twice. */
#define ENTRY(list, name, function)                                                                  \
    void function(struct job *job);                                                                  \
    static struct entry entry_##name __attribute__((section(list), used)) = {#name, function}; \
    void function(struct job *job)

#ifdef __SWEMU_SLAVE__
#ifdef __SWEMU_PRO__
#include <crts.h>
#define BARRIER() CRTS_ssync_array()
#else
#include <dma.h>
#include <ldm_malloc.h>
#define BARRIER() athread_syn(ARRAY_SCOPE, 0xffff)
#endif
#include <simd.h>
#include <slave.h>

#define KERNEL(name) ENTRY("kernels", name, name)
#define ID _MYID
#define GET(from, to, bytes, reply) athread_get(PE_MODE, from, to, bytes, reply, 0, 0, 0)
#define PUT(from, to, bytes, reply) athread_put(PE_MODE, from, to, bytes, reply, 0, 0)
#define WAIT(reply, count) while ((reply) != (count))
#define FETCH(from, to, bytes)       \
    do {                             \
        volatile int done = 0;       \
        GET(from, to, bytes, &done); \
        WAIT(done, 1);               \
    } while (0)
#define STORE(from, to, bytes)       \
    do {                             \
        volatile int done = 0;       \
        PUT(from, to, bytes, &done); \
        WAIT(done, 1);               \
    } while (0)
#define EACH(i, count) for (int i = 0; i < (count); i++)
#else
#include <athread.h>

#define MASTER(name)     \
    void slave_##name(); \
    ENTRY("masters", name, master_##name)
#endif

#endif

#include "cases.h"

extern volatile int command, finished;
extern long mailbox[4], answer[4];

#ifdef __SWEMU_SLAVE__
__thread_local double row[N], result;
__thread_local volatile int go, done;

#define DOUBLE_ROW()                  \
    FETCH(job->a + ID * N, row, ROW); \
    EACH(i, N) row[i] *= 2;           \
    STORE(row, job->b + ID * N, ROW)

KERNEL(reads_before_join) { DOUBLE_ROW(); } // note
KERNEL(copies_before_join) { DOUBLE_ROW(); } // note
KERNEL(saves_before_join) { DOUBLE_ROW(); } // note
KERNEL(never_joins) { DOUBLE_ROW(); } // note
KERNEL(changes_input) { DOUBLE_ROW(); } // note
KERNEL(works_alongside) { DOUBLE_ROW(); }
KERNEL(tries_to_join) { DOUBLE_ROW(); }
KERNEL(reuses_argument) { counts[ID] = job->n; } // note
KERNEL(joins_one_thread) { b[ID][0] = 1; } // note

KERNEL(resident_with_flags)
{
    for (int step = 1; step <= 3; step++) {
        if (ID == 0) while (command != step);
        BARRIER();
        DOUBLE_ROW(); // note
        if (MENDED) BARRIER();
        if (ID == 0) finished = step;
        BARRIER();
    }
}

KERNEL(resident_with_dma)
{
    long order[4], last = 0;
    for (;;) {
        doublev4 word = 0;
        if (ID == 0) {
            do FETCH(mailbox, order, sizeof order);
            while (order[0] == last);
            last = order[0];
            word = last;
            simd_putc(word, 8);
        } else if (ID % 8 == 0) {
            word = simd_getc(word);
        }
        if (ID % 8 == 0) simd_putr(word, 8);
        else word = simd_getr(word);
        if ((double)word < 0) return;
        DOUBLE_ROW();
        BARRIER();
        if (ID == 0) STORE(order, answer, sizeof order);
    }
}

KERNEL(resident_with_broadcast)
{
    long order[4];
    volatile int reply;
    do {
        BARRIER();
        reply = 0;
        if (ID == 0) athread_get(BCAST_MODE, mailbox, order, sizeof order, &reply, 0xff, 0, 0);
        if (ID == 0) WAIT(reply, 1);
        BARRIER();
    } while (order[0] == 0);
    DOUBLE_ROW();
}

KERNEL(resident_with_h2ldm)
{
    for (int step = 1; step <= 3; step++) {
        while (go != step);
        if (!MENDED) done = step;
        result = job->a[ID] * step; // note
        if (MENDED) done = step;
    }
}

KERNEL(exits_with_resident_kernel)
{
    b[ID][0] = 1;
    flags[ID] = 1;
    while (command == 0);
}
#else
volatile int command, finished;
long mailbox[4], answer[4];
extern __thread volatile int go, done;
extern __thread double result;

MASTER(reads_before_join)
{
    athread_spawn(reads_before_join, job); // note
    if (MENDED) athread_join();
    for (int i = 0; i < CORES * N; i++) total += job->b[i]; // error master-race read of the block
    if (!MENDED) athread_join();
}

MASTER(copies_before_join)
{
    athread_spawn(copies_before_join, job);
    if (MENDED) athread_join();
    memcpy(b, job->b, sizeof b); // error master-race read of
    if (!MENDED) athread_join();
}

MASTER(saves_before_join)
{
    FILE *file = tmpfile();
    athread_spawn(saves_before_join, job);
    if (MENDED) athread_join();
    fwrite(job->b, ROW, CORES, file); // error master-race read of
    if (!MENDED) athread_join();
}

MASTER(never_joins)
{
    athread_spawn(never_joins, job);
    if (MENDED) athread_join();
    total = job->b[N] + 1; // error master-race read of
}

MASTER(changes_input)
{
    athread_spawn(changes_input, job);
    if (MENDED) athread_join();
    job->a[5 * N] = 0; // error master-race write to
    if (!MENDED) athread_join();
}

MASTER(works_alongside)
{
    athread_spawn(works_alongside, job);
    for (int round = 0; round < 10; round++) {
        double *spare = malloc(ROW);
        for (int i = 0; i < CORES * N; i++) b[i / N][i % N] = spare[i % N] = job->a[i] + 1;
        free(spare);
    }
    athread_join();
}

MASTER(tries_to_join)
{
    athread_spawn(tries_to_join, job);
    while (athread_try_join() != 0);
    total = job->b[N] + 1;
}

MASTER(reuses_argument)
{
    struct job jobs[4];
    for (int id = 0; id < 4; id++) {
        jobs[MENDED ? id : 0].n = id; // error master-race write to
        athread_create(id, reuses_argument, &jobs[MENDED ? id : 0]);
    }
    for (int id = 0; id < 4; id++) athread_wait(id);
}

MASTER(joins_one_thread)
{
    athread_create(0, joins_one_thread, job);
    athread_create(1, joins_one_thread, job);
    athread_wait(1);
    total = b[MENDED][0] + 1; // error master-race read of b
    athread_wait(0);
}

MASTER(resident_with_flags)
{
    athread_spawn(resident_with_flags, job);
    for (int step = 1; step <= 3; step++) {
        job->a[0] = step;
        command = step;
        while (finished != step);
        total += job->b[9 * N]; // error master-race read of
    }
    athread_join();
}

MASTER(resident_with_dma)
{
    athread_spawn(resident_with_dma, job);
    for (int step = 1; step <= 3; step++) {
        job->a[9 * N] = step;
        mailbox[1] = step;
        asm volatile("memb" ::: "memory");
        mailbox[0] = step;
        while (*(volatile long *)answer != step);
        total += job->b[9 * N] + answer[1];
    }
    mailbox[0] = -1;
    athread_join();
}

MASTER(resident_with_broadcast)
{
    athread_spawn(resident_with_broadcast, job);
    job->a[9 * N] = 2;
    mailbox[0] = 1;
    athread_join();
}

MASTER(resident_with_h2ldm)
{
    athread_spawn(resident_with_h2ldm, job);
    for (int step = 1; step <= 3; step++) {
        for (int core = 0; core < CORES; core++) h2ldm(go, core, 0) = step;
        for (int core = 0; core < CORES; core++) {
            while (h2ldm(done, core, 0) != step);
            total += h2ldm(result, core, 0); // error master-race read of result
        }
    }
    athread_join();
}

MASTER(exits_with_resident_kernel)
{
    athread_spawn(exits_with_resident_kernel, job);
    for (int core = 0; core < CORES; core++) while (!flags[core]);
    total = b[CORES - 1][0] + 1;
}
#endif

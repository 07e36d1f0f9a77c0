/* Spawns the four STREAM operations for each line of its input: broadcast, request, block, gap, rounds,
 * offset. */
#include "stream.h"
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern void SLAVE_FUN(stream)(struct job *job);

static struct job job __attribute__((aligned(128)));

static void measure(int offset)
{
    long span = job.gap_bytes ? job.request_bytes / job.block_bytes * (long)(job.block_bytes + job.gap_bytes)
                              : job.request_bytes;
    long array_bytes = span * job.rounds * (job.broadcast ? 1 : 64);
    int interleaved = !job.gap_bytes && !job.broadcast;
    void *memory;
    int i;

    job.round_bytes = interleaved ? 64 * span : span;
    job.core_bytes = interleaved ? span : span * job.rounds;
    array_bytes += -array_bytes & 127;
    if (posix_memalign(&memory, 128, 3 * array_bytes + offset) != 0) {
        fputs("stream: out of memory\n", stderr);
        exit(1);
    }
    for (i = 0; i < 3; i++) {
        job.arrays[i] = (char *)memory + offset + i * array_bytes;
    }
    memset(memory, 0, 3 * array_bytes + offset);
    for (job.operation = COPY; job.operation <= TRIAD; job.operation++) {
        athread_spawn(stream, &job);
        athread_join();
    }
    free(memory);
}

int main(void)
{
    int offset;

    athread_init();
    while (scanf("%d %d %d %d %d %d", &job.broadcast, &job.request_bytes, &job.block_bytes, &job.gap_bytes,
                 &job.rounds, &offset) == 6) {
        measure(offset);
    }
    return 0;
}

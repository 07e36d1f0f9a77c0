/* Usage: PROGRAM CACHE_KB. Prints the hits, the misses and the bytes that the trace must have. */
#include <crts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trace.h"

extern void SLAVE_FUN(on_heap)(), SLAVE_FUN(on_statics)(), SLAVE_FUN(reallocated)(), SLAVE_FUN(made_uncached)(),
    SLAVE_FUN(beside_uncached)();

char statics[BYTES] __attribute__((aligned(256)));

/* Each set is a list, with the most recently used line first. */
static struct line {
    long number; /* from 1 */
    int is_dirty;
} sets[128][4];
static long set_count, words, misses, write_backs;

static void touch(long number, int stores)
{
    struct line *set = sets[number % set_count];
    int way = 0;
    while (way < 3 && set[way].number != number) {
        way++;
    }
    struct line line = set[way];
    if (line.number != number) {
        line = (struct line){number, 0};
        misses++;
    }
    write_backs += stores && !line.is_dirty;
    line.is_dirty |= stores;
    memmove(set + 1, set, way * sizeof *set);
    set[0] = line;
}

static void simulate(void)
{
    unsigned long seed = 1;
    for (int i = 0; i < STEPS; i++) {
        struct step step = next_step(&seed);
        if (step.kind == FLUSH) {
            memset(sets, 0, sizeof sets);
            continue;
        }
        for (long at = step.offset; at < step.offset + (step.kind == FILL ? BLOCK_BYTES : 8); at += 8) {
            touch(1 + at / 256, step.kind != LOAD && step.kind != CALLED_LOAD);
            words++;
        }
    }
}

#define RUN(kernel, argument) athread_spawn(kernel, argument), athread_join()

int main(int argc, char **argv)
{
    char *heap = malloc(BYTES);
    set_count = atoi(argv[1]);
    simulate();
    athread_init();
    for (int call = 0; call < 2; call++) {
        RUN(on_heap, heap);
        RUN(on_statics, statics);
    }
    RUN(reallocated, 0);
    RUN(made_uncached, heap);
    RUN(beside_uncached, 0);
    printf("%ld, %ld, %ld\n", 2 * (words - misses), 2 * misses, 2 * 256 * (misses + write_backs));
    return 0;
}

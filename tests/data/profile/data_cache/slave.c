#include <crts.h>
#include <stdlib.h>
#include <string.h>

#include "trace.h"

__thread_local volatile double sink;
__thread_local volatile int ten = 10;

/* Outside a loop, the compiler leaves the test for a hit to the runtime. */
__attribute__((noinline)) void access_once(volatile double *word, int stores)
{
    if (stores) {
        *word = 1;
    } else {
        sink = *word;
    }
}

static void follow_trace(char *memory)
{
    unsigned long seed = 1;
    for (int i = 0; i < STEPS && CRTS_tid == 5; i++) {
        struct step step = next_step(&seed);
        volatile double *word = (double *)(memory + step.offset);
        if (step.kind == LOAD) {
            sink = *word;
        } else if (step.kind == STORE) {
            *word = 1;
        } else if (step.kind == FILL) {
            memset(memory + step.offset, 0, BLOCK_BYTES);
        } else if (step.kind == FLUSH) {
            flush_slave_cache();
        } else {
            access_once(word, step.kind == CALLED_STORE);
        }
    }
}

void on_heap(char *memory)
{
    follow_trace(memory);
}

void on_statics(char *memory)
{
    follow_trace(memory);
}

static void read_ten_times(volatile double *word)
{
    for (int i = 0; i < ten; i++) {
        sink = *word;
    }
}

/* The host maps so large a block at the same address each time, but it is new memory to the model. */
void reallocated(void)
{
    for (int i = 0; i < ten && CRTS_tid == 0; i++) {
        double *block = libc_aligned_malloc(64 << 20);
        read_ten_times(block);
        libc_aligned_free(block);
    }
}

void made_uncached(double *memory)
{
    if (CRTS_tid == 0) {
        double *volatile pointer = memory;
        read_ten_times(pointer);
        set_ptr_uncached((void *)&pointer);
        read_ten_times(pointer);
    }
}

/* The two variables share a line. */
void beside_uncached(void)
{
    static double first __attribute__((aligned(256), section(".data.pair"))) = 1;
    static double second __attribute__((section(".data.pair"))) = 2;
    if (CRTS_tid == 0) {
        double *volatile pointer = &second;
        read_ten_times(&first);
        read_ten_times(pointer);
        set_ptr_uncached((void *)&pointer);
        read_ten_times(&first);
        read_ten_times(pointer);
    }
}

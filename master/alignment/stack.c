/* The kernel starts a process with its stack at a random multiple of 16. */
#include "chip/chip.h"
#include "master/alignment/alignment.h"

typedef int start_function(void *program, int count, char **words, void *init, void *fini, void *loader_fini,
                           void *stack_end);
start_function wrap_start WRAPS(__libc_start_main);
start_function original_start ORIGINAL(__libc_start_main);

int wrap_start(void *program, int count, char **words, void *init, void *fini, void *loader_fini,
               void *stack_end)
{
    /* A variable-length array lies below all else in the frame, and this one takes up the random part. */
    volatile char
        padding[CHIP_MOST_LINE_BYTES + (uintptr_t)__builtin_frame_address(0) % CHIP_MOST_LINE_BYTES];
    padding[0] = 0;
    return original_start(program, count, words, init, fini, loader_fini, stack_end) + padding[0];
}

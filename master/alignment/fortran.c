/* A Fortran master's object calls these in place of the allocator, so that check knows the bounds of its
 * allocatable arrays. They are in this library because a program's --wrap must reach their calls. */
#include "abi/fortran.h"

#include <stdlib.h>

void *swemu_fortran_malloc(size_t bytes)
{
    void *block = malloc(bytes);
    swemu_check_fortran_block(block, bytes, __builtin_return_address(0));
    return block;
}

void *swemu_fortran_realloc(void *old, size_t bytes)
{
    swemu_check_fortran_block(old, 0, NULL);
    void *block = realloc(old, bytes);
    swemu_check_fortran_block(block, bytes, __builtin_return_address(0));
    return block;
}

void swemu_fortran_free(void *block)
{
    swemu_check_fortran_block(block, 0, NULL);
    free(block);
}

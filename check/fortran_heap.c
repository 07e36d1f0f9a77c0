/* The allocatable arrays of a Fortran master, whose own code has no hooks. */
#include "abi/fortran.h"
#include "abi/hooks.h"
#include "check/base/block.h"

void swemu_check_fortran_block(void *block, size_t bytes, const void *site)
{
    if (swemu_body != SWEMU_BODY_CHECKED || !block) {
        return;
    }
    if (bytes) {
        block_add(block, bytes, site);
    } else {
        block_remove(block);
    }
}

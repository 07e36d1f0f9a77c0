/* The C++ library allocates blocks that slave code then fills, such as a string's, and it frees them too. The
 * checker must hear of each, or it would take a block for the one that was at that address before. */
#include "abi/check_hooks.h"
#include "abi/cxx_hooks.h"
#include "abi/hooks.h"
#include "engine/core.h"
#include "engine/host/lock.h"

#include <dlfcn.h>

typedef void *allocator(size_t bytes);

void *swemu_operator_new(size_t bytes)
{
    static _Atomic(allocator *) original;
    if (!LOAD_RELAXED(original)) {
        STORE_RELAXED(original, (allocator *)dlsym(RTLD_NEXT, "_Znwm"));
    }
    void *block = LOAD_RELAXED(original)(bytes);
    if (swemu_body == SWEMU_BODY_CHECKED && this_core) {
        swemu_check_allocated(block, bytes);
    }
    return block;
}

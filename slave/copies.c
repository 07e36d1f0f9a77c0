/* The copies and fills of slave code. Under --wrap the driver binds the runtime's calls to the real C
 * library, so a slave that comes this way never enters the master's wrapper. */
#include "abi/hooks.h"

#include <string.h>

void *swemu_memcpy(void *to, const void *from, size_t bytes)
{
    return memcpy(to, from, bytes);
}

void *swemu_memmove(void *to, const void *from, size_t bytes)
{
    return memmove(to, from, bytes);
}

void *swemu_memset(void *to, int value, size_t bytes)
{
    return memset(to, value, bytes);
}

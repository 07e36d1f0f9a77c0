/* The SW26010's transfers. They become the C calls, which the compiler's phases know and which are
 * asynchronous. */
#include <slave.h>

#define BINDING(name) swemu_binding_##name##_

typedef const int *number_t;

int BINDING(athread_get)(number_t mode, void *memory, void *ldm, number_t bytes, void *reply,
                         const char *mask, number_t gap, number_t block)
{
    return athread_get(*mode, memory, ldm, *bytes, reply, *mask, *gap, *block);
}

int BINDING(athread_put)(number_t mode, void *ldm, void *memory, number_t bytes, void *reply, number_t gap,
                         number_t block)
{
    return athread_put(*mode, ldm, memory, *bytes, reply, *gap, *block);
}

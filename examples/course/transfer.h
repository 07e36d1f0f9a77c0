/* A transfer and its wait in one line, for the steps after the third. These are macros, so that a profile
 * charges each to the line that uses it. */
#include <slave.h>

static __thread_local volatile int reply;

/* In memory, the data lies in blocks of `block` bytes, with `gap` bytes between them. In LDM it is packed. */
#define FETCH_BLOCKS(memory, ldm, bytes, block, gap)                             \
    do {                                                                         \
        reply = 0;                                                               \
        athread_get(PE_MODE, memory, ldm, bytes, (void *)&reply, 0, gap, block); \
        while (reply != 1) {                                                     \
        }                                                                        \
    } while (0)

#define STORE_BLOCKS(ldm, memory, bytes, block, gap)                          \
    do {                                                                      \
        reply = 0;                                                            \
        athread_put(PE_MODE, ldm, memory, bytes, (void *)&reply, gap, block); \
        while (reply != 1) {                                                  \
        }                                                                     \
    } while (0)

#define FETCH(memory, ldm, bytes) FETCH_BLOCKS(memory, ldm, bytes, 0, 0)
#define STORE(ldm, memory, bytes) STORE_BLOCKS(ldm, memory, bytes, 0, 0)

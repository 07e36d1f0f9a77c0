#include "slave/sw26010/send_buffer.h"

#include "engine/host/failure.h"

#include <errno.h>
#include <sys/mman.h>

/* The limit on a sender's batches bounds the number of buffers in each. */
static struct pool {
    _Alignas(2 * CACHE_LINE_BYTES) atomic_bool lock;
    struct send_buffer *first;
} pools[CHIP_MOST_GROUPS][2][CHIP_SIDE];

static bool is_being_read(struct send_buffer *buffer, int direction)
{
    for (; buffer->readers; buffer->readers &= buffer->readers - 1) {
        int position = __builtin_ctz(buffer->readers);
        uint64_t state =
            atomic_load_explicit(&endpoint.lines[direction][position].state, memory_order_acquire);
        if (tickets_between(state_head(state), buffer->tickets[position] + 1) <= CHANNEL_BATCHES) {
            return true;
        }
    }
    return false;
}

struct send_buffer *send_buffer_replace(struct send_buffer *full, int direction)
{
    struct pool *pool = &pools[this_core->group->number][direction][endpoint.positions[!direction]];
    lock_acquire(&pool->lock);
    if (full) {
        full->has_sender = false;
    }
    struct send_buffer **link = &pool->first;
    while (*link && ((*link)->has_sender || is_being_read(*link, direction))) {
        link = &(*link)->next;
    }
    if (!*link) {
        *link = mmap(NULL, sizeof **link, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (*link == MAP_FAILED) {
            host_failure(errno, "cannot map room for register messages (is ulimit -v too low?)");
        }
    }
    struct send_buffer *empty = *link;
    empty->has_sender = true;
    lock_release(&pool->lock);
    return empty;
}

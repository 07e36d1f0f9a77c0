/* A row or a column of the mesh, with the message queues of its cores, which go by their position on it. One
 * lock covers them all, so a broadcast reaches every receiver before any of them can answer. Take a row's
 * lock before a column's. */
#ifndef SWEMU_SLAVE_LINE_H
#define SWEMU_SLAVE_LINE_H

#include "engine/core.h"
#include "engine/hooks.h"
#include "engine/lock.h"

enum {
    /* A receiver reads a window in place after its room has been given back, so half of the slots are spare.
     */
    QUEUE_SLOTS = 256,
    QUEUE_MESSAGES = QUEUE_SLOTS / 2,
};

enum role {
    RECEIVING,
    SENDING,
};

struct line {
    _Alignas(2 * CACHE_LINE_BYTES) atomic_bool lock;
    _Atomic uint8_t blocked[2]; /* positions, by role */
    uint16_t heads[CHIP_SIDE];
    uint16_t tails[CHIP_SIDE];
    _Alignas(2 * CACHE_LINE_BYTES) struct {
        struct swemu_register slots[QUEUE_SLOTS];
        char skew[CACHE_LINE_BYTES * 3];
    } queues[CHIP_SIDE];
};

/* A core's place on the mesh, by direction. */
struct station {
    struct line *lines[2];
    uint8_t positions[2];
};

extern _Thread_local struct station station;

void station_adopt(void);

struct line *line_of(const struct core *core, int direction);

const char *direction_name(int direction);

static inline unsigned queue_length(const struct line *line, int position)
{
    return (uint16_t)(line->tails[position] - line->heads[position]);
}

static inline uint64_t cores_at(const struct core *core, int direction, unsigned positions)
{
    return direction == SWEMU_ROW ? cores_in_row(core->number / CHIP_SIDE, positions)
                                  : cores_in_column(core->number % CHIP_SIDE, positions);
}

/* Waiting takes two steps: the first under the line's lock, and the second after it, with the first's result.
 * Then the caller looks at the queue again. Transfers in flight would finish while the core waits, so on the
 * first attempt these two only see to that, if there are any. */
bool line_enlist(int direction, enum role role, bool is_first_attempt);
void line_await(int direction, enum role role, bool is_enlisted, site_t site);

#endif

/* What has been done to main memory since a group was last idle. Each byte points at a state: its last write,
 * and the reads since. Bytes with the same past share one state, and a step from one state to the next is
 * worked out once, so the cost of a transfer hardly depends on its length. */
#ifndef SWEMU_CHECK_HISTORY_H
#define SWEMU_CHECK_HISTORY_H

#include "check/cells.h"
#include "check/clock.h"
#include "engine/host/site.h"

enum deed_flags {
    DEED_WRITES = 1,
    DEED_DMA = 2,
    DEED_VOLATILE = 4,
    DEED_ATOMIC = 8,
    DEED_REPEATS = 16, /* a write of the value that a rival had stored */
    DEED_PINNED = 32,  /* a put that is in flight */
    DEED_MARKED = 64,
};

/* An access, as the history keeps it. State 0 is that of untouched memory. */
struct state {
    site_t site;
    struct knowledge *knowledge; /* of a write: what an agent learns by seeing it */
    int32_t began;               /* of a write: the epoch that goes with that knowledge */
    int32_t epoch;    /* in which it was over; EPOCH_NEVER while in flight, and 0 if the state is free */
    uint32_t earlier; /* the read before a read; the rival of a write that repeats */
    uint32_t write;
    uint8_t agent;
    uint8_t flags;
    uint8_t reads;
};

/* What a write stores, as far as that is known. */
struct content {
    enum {
        CONTENT_UNKNOWN,
        CONTENT_COPY,   /* the bytes at the address `value` */
        CONTENT_FILL,   /* `value` in every byte */
        CONTENT_DIGEST, /* as for swemu_check_store */
    } form;
    uint64_t value;
};

/* An access that is being made. */
struct deed {
    site_t site;
    struct moment moment; /* the knowledge with which it began, and the epoch in which it is over */
    unsigned flags;
    uint32_t put;    /* the state that history_open_put gave, or 0 */
    uint64_t serial; /* equal for deeds of one epoch only if their knowledge is */
    struct content content;
};

/* A step that was worked out before. */
struct step {
    site_t site;
    uint64_t serial;
    uint64_t actor;
    uint32_t from;
    uint32_t to;
    uintptr_t last_address; /* where it was taken quickly */
};

enum {
    HISTORY_STEP_BITS = 12,
    HISTORY_PREFETCH_STRIDES = 8,
};

struct history {
    struct cells cells;
    struct state *states;
    size_t state_count;
    size_t state_capacity;
    size_t live_count;
    size_t collect_at;
    uint32_t first_free;
    bool frugal; /* it has grown large, and from now on gives up some races to save memory */
    /* Told of each pair that the program does not order, before the deed is done. */
    void (*conflict)(struct history *history, const struct deed *deed, const struct state *earlier,
                     const char *address, bool same_value);
    struct step steps[1 << HISTORY_STEP_BITS];
};

void history_start(struct history *history);
void history_clear(struct history *history);
void history_record(struct history *history, const struct deed *deed, const char *address, size_t bytes);

/* The memory has a new owner. */
void history_forget(struct history *history, const char *address, size_t bytes);

struct state *history_last_write(const struct history *history, const char *address);

/* An agent has seen the value at the address, and so learns all that its writer knew. */
void history_learn(struct history *history, struct clock *clock, const char *address);

/* A put is recorded when its data moves, and is over only when its core has seen the reply. */
uint32_t history_open_put(struct history *history, site_t site, struct moment issued);
void history_close_put(struct history *history, uint32_t put, int32_t epoch);
void history_drop_put(struct history *history, uint32_t put);

/* Lets a put that is over share its state with the others of its site and epoch. */
void history_share_put(struct history *history, uint32_t put, const char *address, size_t bytes);

static inline uint64_t deed_actor(int32_t epoch, int agent, unsigned flags)
{
    return (uint64_t)epoch << 16 | (unsigned)agent << 8 | flags;
}

static inline struct step *history_step(struct history *history, site_t site, uint64_t actor, uint32_t from)
{
    uint64_t hash = (((uintptr_t)site + actor) ^ (uint64_t)from << 24) * UINT64_C(0x9e3779b97f4a7c15);
    return &history->steps[hash >> (64 - HISTORY_STEP_BITS)];
}

/* Records an ordinary load or store of whole words, if that takes only a step that is known already. */
static inline bool history_record_quickly(struct history *history, const struct clock *clock, site_t site,
                                          unsigned flags, uintptr_t address, size_t bytes)
{
    uint32_t *entry = cells_entry(&history->cells, address);
    if (!entry || clock->closed || (address | bytes) % CELLS_WORD_BYTES ||
        address % CELLS_PAGE_BYTES + bytes > CELLS_PAGE_BYTES) {
        return false;
    }
    bool divided = *entry & CELLS_DIVIDED;
    uint32_t *cells = divided ? cells_word(&history->cells, *entry, address) : entry;
    size_t count = divided ? bytes / CELLS_WORD_BYTES : 1;
    uint32_t from = cells[0];
    uint64_t actor = deed_actor(clock->now.epoch, clock->now.agent, flags);
    struct step *step = history_step(history, site, actor, from);
    if (step->from != from || step->site != site || step->actor != actor || cells[count - 1] != from) {
        return false;
    }
    for (size_t i = 1; i + 1 < count; i++) {
        if (cells[i] != from) {
            return false;
        }
    }
    /* A loop that strides through an array would wait for memory at every cell. */
    if (divided) {
        cells_prefetch(&history->cells, address + HISTORY_PREFETCH_STRIDES * (address - step->last_address));
        step->last_address = address;
    }
    uint32_t to = step->to;
    if (to == from || !divided) {
        return to == from;
    }
    cells[0] = cells[count - 1] = to;
    for (size_t i = 1; i + 1 < count; i++) {
        cells[i] = to;
    }
    return true;
}

#endif

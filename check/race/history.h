/* What has been done to main memory since a group was last idle. Each byte points at a state: its last write,
 * and the reads since. Bytes with the same past share one state, and a step from one state to the next is
 * worked out once, so the cost of a transfer hardly depends on its length. */
#ifndef SWEMU_CHECK_RACE_HISTORY_H
#define SWEMU_CHECK_RACE_HISTORY_H

#include "check/race/clock.h"
#include "check/shadow/map.h"

enum access_flags {
    ACCESS_WRITES = 1,
    ACCESS_DMA = 2,
    ACCESS_VOLATILE = 4,
    ACCESS_ATOMIC = 8,
    ACCESS_REPEATS = 16, /* a write of the value that a rival had stored */
    ACCESS_PINNED = 32,  /* a put that is in flight */
    ACCESS_MARKED = 64,
};

/* An access, as the history keeps it. State 0 is that of untouched memory. */
struct shadow_state {
    site_t site;
    struct vector_clock *vector; /* of a write: what an agent learns by seeing it */
    int32_t began;               /* of a write: the epoch that goes with that knowledge */
    int32_t epoch;    /* in which it was over; EPOCH_NEVER while in flight, and 0 if the state is free */
    uint32_t earlier; /* the read before a read; the rival of a write that repeats */
    uint32_t write;
    uint8_t thread;
    uint8_t flags;
    uint8_t reads;
};

/* An access that is being made. */
struct shared_access {
    site_t site;
    struct timestamp timestamp; /* the knowledge with which it began, and the epoch in which it is over */
    unsigned flags;
    uint32_t put;    /* the state that history_open_put gave, or 0 */
    uint64_t serial; /* equal for deeds of one epoch only if their knowledge is */
    struct stored_content content;
};

/* A step that was worked out before. */
struct shadow_transition {
    site_t site;
    uint64_t serial;
    uint64_t actor;
    uint32_t from;
    uint32_t to;
    uintptr_t last_address; /* where it was taken quickly */
};

enum {
    HISTORY_CACHE_BITS = 12,
    HISTORY_PREFETCH_STRIDES = 8,
};

struct access_history {
    struct shadow_map shadow;
    struct shadow_state *states;
    size_t state_count;
    size_t state_capacity;
    size_t live_count;
    size_t collect_at;
    uint32_t first_free;
    bool is_lossy; /* it has grown large, and from now on gives up some races to save memory */
    /* Told of each pair that the program does not order, before the deed is done. */
    void (*conflict)(struct access_history *history, const struct shared_access *access,
                     const struct shadow_state *earlier, const char *address, bool same_value);
    struct shadow_transition transitions[1 << HISTORY_CACHE_BITS];
};

void history_start(struct access_history *history);
void history_clear(struct access_history *history);
void history_record(struct access_history *history, const struct shared_access *access, const char *address,
                    size_t bytes);

/* The memory has a new owner. */
void history_forget(struct access_history *history, const char *address, size_t bytes);

struct shadow_state *history_last_write(const struct access_history *history, const char *address);

/* An agent has seen the value at the address, and so learns all that its writer knew. */
void history_acquire(struct access_history *history, struct thread_clock *clock, const char *address);

/* A put is recorded when its data moves, and is over only when its core has seen the reply. */
uint32_t history_open_put(struct access_history *history, site_t site, struct timestamp issued);
void history_close_put(struct access_history *history, uint32_t put, int32_t epoch);
void history_drop_put(struct access_history *history, uint32_t put);

/* Lets a put that is over share its state with the others of its site and epoch. */
void history_share_put(struct access_history *history, uint32_t put, const char *address, size_t bytes);

static inline uint64_t actor_key(int32_t epoch, int thread, unsigned flags)
{
    return (uint64_t)epoch << 16 | (unsigned)thread << 8 | flags;
}

static inline struct shadow_transition *history_transition(struct access_history *history, site_t site,
                                                           uint64_t actor, uint32_t from)
{
    uint64_t hash = (((uintptr_t)site + actor) ^ (uint64_t)from << 24) * UINT64_C(0x9e3779b97f4a7c15);
    return &history->transitions[hash >> (64 - HISTORY_CACHE_BITS)];
}

/* Records an ordinary load or store of whole words, if that takes only a step that is known already. */
static inline bool history_record_quickly(struct access_history *history, const struct thread_clock *clock,
                                          site_t site, unsigned flags, uintptr_t address, size_t bytes)
{
    uint32_t *entry = shadow_entry(&history->shadow, address);
    if (!entry || clock->epoch_ended || (address | bytes) % SHADOW_WORD_BYTES ||
        address % SHADOW_PAGE_BYTES + bytes > SHADOW_PAGE_BYTES) {
        return false;
    }
    bool is_split = *entry & SHADOW_SPLIT;
    uint32_t *cells = is_split ? shadow_word(&history->shadow, *entry, address) : entry;
    size_t count = is_split ? bytes / SHADOW_WORD_BYTES : 1;
    uint32_t from = cells[0];
    uint64_t actor = actor_key(clock->now.epoch, clock->now.thread, flags);
    struct shadow_transition *transition = history_transition(history, site, actor, from);
    if (transition->from != from || transition->site != site || transition->actor != actor ||
        cells[count - 1] != from) {
        return false;
    }
    for (size_t i = 1; i + 1 < count; i++) {
        if (cells[i] != from) {
            return false;
        }
    }
    /* A loop that strides through an array would wait for memory at every cell. */
    if (is_split) {
        shadow_prefetch(&history->shadow,
                        address + HISTORY_PREFETCH_STRIDES * (address - transition->last_address));
        transition->last_address = address;
    }
    uint32_t to = transition->to;
    if (to == from || !is_split) {
        return to == from;
    }
    cells[0] = cells[count - 1] = to;
    for (size_t i = 1; i + 1 < count; i++) {
        cells[i] = to;
    }
    return true;
}

#endif

/* The race detector: a happens-before detector in the manner of FastTrack, for the accesses to shared
 * memory since the cores were last idle. The shadow map gives each byte a state: its last write, and a list
 * of the reads since. Bytes with the same past share one state, and transitions between states are cached, so
 * a range costs one transition for each run of equal states. Mark and sweep frees the unused states. */
#ifndef SWEMU_CHECK_RACE_HISTORY_H
#define SWEMU_CHECK_RACE_HISTORY_H

#include "check/race/read_set.h"
#include "check/race/states.h"

/* A cache entry: an access at `site` by `actor` (see actor_key) turns state `from` into `to`. */
struct shadow_transition {
    site_t site;
    uint64_t serial;
    uint64_t actor;
    uint32_t from;
    uint32_t to;
    uintptr_t last_address; /* where the fast path last used it, to guess the stride */
};

enum {
    HISTORY_CACHE_BITS = 12,
    HISTORY_PREFETCH_STRIDES = 8,
};

#define SEVERAL_FLAGS ((const char *)1)

struct access_history {
    struct shadow_map shadow;
    struct state_pool pool;
    size_t collect_at;
    /* For each group. With half as many it becomes lossy, and with this many it starts afresh. */
    size_t most_states;
    bool is_lossy;      /* it has grown large, and now misses some races to save memory */
    bool has_restarted; /* bytes without a state may have been written */
    /* Stands in for the vectors that have been dropped, and comes after them all; or NULL. */
    struct vector_clock *horizon;

    struct read_sets read_sets;

    struct shadow_map flags; /* 1 at each address that has been polled */
    bool has_polled[PROCESS_THREADS];
    const char *awaited[PROCESS_THREADS]; /* the last flag, if the thread has stored to none since */
    /* The only flag that it has looked at since its last volatile store: NULL if none, or SEVERAL_FLAGS. */
    const char *sole_flag[PROCESS_THREADS];

    /* With data caches: each core's last epoch that it has flushed, and a callback for a read that is ordered
     * after the write, but that a cache may keep from seeing it. Without them the callback is NULL. */
    int32_t flushed[PROCESS_THREADS];
    void (*stale)(const struct shared_access *read, const struct shadow_state *write, const char *address,
                  bool is_unflushed);

    /* Called for each race, before the access is recorded. A cached transition does not call it again. */
    void (*conflict)(struct access_history *history, const struct shared_access *access,
                     const struct shadow_state *earlier, const char *address, bool same_value);
    struct shadow_transition transitions[1 << HISTORY_CACHE_BITS];
};

void history_start(struct access_history *history);
void history_clear(struct access_history *history);
void history_record(struct access_history *history, const struct shared_access *access, const char *address,
                    size_t bytes);

/* Records reads that cause no report, as read_sets_add takes them, but not before a write needs them. */
void history_defer_reads(struct access_history *history, const struct shared_access *access,
                         struct address_range range, size_t element_bytes, const uint8_t *marks);

/* Moves an access that has been recorded to the later epoch that `access` names. No other thread may have
 * accessed the bytes since. It reports nothing. */
void history_postpone(struct access_history *history, const struct shared_access *access, const char *address,
                      size_t bytes);

/* For memory that has just been allocated. */
void history_forget(struct access_history *history, const char *address, size_t bytes);

static inline struct shadow_state *history_last_write(const struct access_history *history,
                                                      const char *address)
{
    return &history->pool.states[history->pool.states[shadow_get(&history->shadow, address)].write];
}

/* Whether the last access to the address was a read by the thread. */
bool history_was_read_by(const struct access_history *history, const char *address, int thread);

/* Makes the thread acquire the clock of a write that history_last_write has returned. */
void history_follow(struct access_history *history, struct thread_clock *clock, struct shadow_state *write);

/* A thread has polled the address, and so follows its last write. The address now counts as a flag. */
void history_acquire(struct access_history *history, struct thread_clock *clock, const char *address);
void history_forget_flags(struct access_history *history);

/* Calls `stale` if need be. The read must be ordered after the write. */
void history_check_caches(const struct access_history *history, const struct shared_access *read,
                          const struct shadow_state *write, const char *address);

/* The core has written its data cache back, and emptied it. */
void history_flush(struct access_history *history, struct thread_clock *clock);

/* A put's state is opened when it is issued, and recorded when its data moves. It is unordered with
 * everything until it is closed with the epoch in which it ended. Dropping it lets the collector free it. */
uint32_t history_open_put(struct access_history *history, site_t site, struct timestamp issued);
void history_close_put(struct access_history *history, uint32_t put, int32_t epoch);
void history_drop_put(struct access_history *history, uint32_t put);

/* Lets a put that is over share its state with the others of its site and epoch. */
void history_share_put(struct access_history *history, uint32_t put, const char *address, size_t bytes);

static inline uint64_t actor_key(int32_t epoch, int thread, unsigned flags)
{
    return (uint64_t)epoch << 24 | (unsigned)thread << 8 | flags;
}

static inline struct shadow_transition *history_transition(struct access_history *history, site_t site,
                                                           uint64_t actor, uint32_t from)
{
    uint64_t hash = (((uintptr_t)site + actor) ^ (uint64_t)from << 24) * UINT64_C(0x9e3779b97f4a7c15);
    return &history->transitions[hash >> (64 - HISTORY_CACHE_BITS)];
}

/* The fast path: records a load or store of whole words if its transition is cached. Otherwise it returns
 * false. */
static inline bool history_record_quickly(struct access_history *history, const struct thread_clock *clock,
                                          site_t site, unsigned flags, uintptr_t address, size_t bytes)
{
    uint32_t *entry = shadow_entry(&history->shadow, address);
    if (!entry || clock->epoch_ended || (address | bytes) % SHADOW_WORD_BYTES ||
        address % SHADOW_PAGE_BYTES + bytes > SHADOW_PAGE_BYTES ||
        (flags & ACCESS_WRITES && read_sets_may_overlap(&history->read_sets, (const char *)address, bytes))) {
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
    uintptr_t stride = address - transition->last_address;
    if (is_split && stride > bytes) {
        shadow_prefetch(&history->shadow, address + HISTORY_PREFETCH_STRIDES * stride);
    }
    transition->last_address = address;
    uint32_t to = transition->to;
    if (to == from || !is_split) {
        return to == from;
    }
    if (flags & ACCESS_WRITES) {
        *shadow_is_written(entry) = true;
    }
    cells[0] = cells[count - 1] = to;
    for (size_t i = 1; i + 1 < count; i++) {
        cells[i] = to;
    }
    return true;
}

#endif

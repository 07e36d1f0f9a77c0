/* The state of one slave's data cache: its sets, and the map of abi/profile_hooks.h that leads from a host
 * address straight to a way. Each way records when it was last used, so a hit only stores one word. The map
 * may lack any line, but it must never lead to a way that no longer holds the line. */
#ifndef SWEMU_PROFILE_SW26010PRO_CACHE_SETS_H
#define SWEMU_PROFILE_SW26010PRO_CACHE_SETS_H

#include "abi/profile_hooks.h"
#include "engine/host/lock.h"
#include "profile/memory/cache.h"
#include "profile/memory/lines.h"

#include <sys/param.h>

/* The code is written out for the shape in the chip's costs. */
enum {
    WAYS = 4,
    LINE_HALVES = 2, /* each has an entry in the map */
    BOTH_HALVES = LINE_HALVES,
    LISTED_ENTRIES = 256,
};
_Static_assert(NUMBERED_LINE_BYTES == 1 << SWEMU_MAP_LINE_BITS,
               "the map has an entry for each numbered line");

#define UNMAPPED UINT64_MAX

struct cache_set {
    uint64_t last_used[WAYS]; /* 0 if the way is empty */
    uint64_t lines[WAYS];
    uint16_t entries[WAYS]; /* the index in the map of each line's first half */
    bool is_dirty[WAYS];
};

struct slave_cache {
    struct swemu_cache_map map;
    uint64_t ignored_use; /* for the lines that always hit */
    uint64_t set_mask;
    /* The first entries that were filled since the last flush, so that a short kernel has a short flush. */
    uint64_t fill_count;
    uint16_t filled[LISTED_ENTRIES];
    struct cache_set sets[];
};

struct cache_way {
    struct cache_set *set;
    size_t number;
    bool is_dirty;
};

struct slave_cache *slave_cache_new(size_t bytes);
void slave_cache_flush(struct slave_cache *cache);

/* Clears the entries of these addresses, but leaves the cache as it is. Any thread may call it. */
void slave_cache_unmap(struct slave_cache *cache, uintptr_t start, size_t bytes);

/* Enters a line that always hits, and takes no way. */
void slave_cache_map_always(struct slave_cache *cache, uintptr_t host_line);

/* Clears the entries of both halves of a line. If they have gone to another line, that one loses them. */
static inline void slave_cache_clear_entries(struct slave_cache *cache, size_t first)
{
    STORE_RELAXED(cache->map.entries[first], UNMAPPED);
    STORE_RELAXED(cache->map.entries[(first + 1) % SWEMU_MAP_ENTRIES], UNMAPPED);
}

/* Gives the line a way if it has none, and returns CACHE_MISSED or 0. `time` must grow. */
static inline unsigned slave_cache_find(struct slave_cache *cache, uint64_t line, uint64_t time,
                                        struct cache_way *way)
{
    struct cache_set *set = way->set = &cache->sets[line & cache->set_mask];
#pragma GCC unroll 4
    for (way->number = 0; way->number < WAYS; way->number++) {
        if (UNLIKELY(set->lines[way->number] == line)) {
            set->last_used[way->number] = time;
            way->is_dirty = set->is_dirty[way->number];
            return 0;
        }
    }
    /* The way's number is packed into the key, so that the search has no branch. */
    const uint64_t *used = set->last_used;
    uint64_t lower = MIN(used[0] * WAYS, used[1] * WAYS + 1);
    uint64_t upper = MIN(used[2] * WAYS + 2, used[3] * WAYS + 3);
    size_t oldest = way->number = MIN(lower, upper) % WAYS;
    slave_cache_clear_entries(cache, set->entries[oldest]);
    set->last_used[oldest] = time;
    set->lines[oldest] = line;
    set->is_dirty[oldest] = way->is_dirty = false;
    return CACHE_MISSED;
}

static inline void slave_cache_set_entry(struct slave_cache *cache, uintptr_t host_line,
                                         const uint64_t *last_used, bool is_dirty)
{
    uint64_t high_bits = host_line * NUMBERED_LINE_BYTES & -(uint64_t)SWEMU_MAP_CLEAN;
    uint64_t offset = (const char *)last_used - (const char *)&cache->map;
    STORE_RELAXED(cache->map.entries[host_line % SWEMU_MAP_ENTRIES],
                  (high_bits ^ (is_dirty ? 0 : SWEMU_MAP_CLEAN)) | offset);
}

/* Enters the half 0 or 1 of the way's line, or BOTH_HALVES. `host_line` is that of the first. */
static inline void slave_cache_map(struct slave_cache *cache, struct cache_way way, uintptr_t host_line,
                                   unsigned half)
{
    const uint64_t *last_used = &way.set->last_used[way.number];
    if (half != 1) {
        slave_cache_set_entry(cache, host_line, last_used, way.is_dirty);
    }
    if (half != 0) {
        slave_cache_set_entry(cache, host_line + 1, last_used, way.is_dirty);
    }
    way.set->entries[way.number] = host_line % SWEMU_MAP_ENTRIES;
    cache->filled[cache->fill_count++ % LISTED_ENTRIES] = host_line % SWEMU_MAP_ENTRIES;
}

#endif

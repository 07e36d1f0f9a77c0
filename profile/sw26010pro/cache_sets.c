#include "profile/sw26010pro/cache_sets.h"

#include "profile/core/stats.h"

#include <assert.h>
#include <string.h>

struct slave_cache *slave_cache_new(size_t bytes)
{
    struct cache_shape shape = this_chip->costs->data_cache;
    assert(shape.ways == WAYS && shape.line_bytes == LINE_HALVES * NUMBERED_LINE_BYTES);
    size_t sets = bytes / shape.line_bytes / WAYS;
    size_t own_bytes = sizeof(struct slave_cache) + sets * sizeof(struct cache_set);
    assert(own_bytes <= SWEMU_MAP_CLEAN); /* an entry has room for the offset of any way */
    struct slave_cache *cache = stats_allocate(own_bytes);
    cache->set_mask = sets - 1;
    cache->fill_count = LISTED_ENTRIES + 1;
    slave_cache_flush(cache);
    return cache;
}

void slave_cache_flush(struct slave_cache *cache)
{
    if (cache->fill_count > LISTED_ENTRIES) {
        slave_cache_unmap(cache, 0, (size_t)SWEMU_MAP_ENTRIES * NUMBERED_LINE_BYTES);
        cache->fill_count = 0;
    }
    while (cache->fill_count) {
        slave_cache_clear_entries(cache, cache->filled[--cache->fill_count]);
    }
    memset(cache->sets, 0, (cache->set_mask + 1) * sizeof *cache->sets);
}

void slave_cache_unmap(struct slave_cache *cache, uintptr_t start, size_t bytes)
{
    uintptr_t first = start / NUMBERED_LINE_BYTES;
    uintptr_t lines = MIN(howmany(start + bytes, NUMBERED_LINE_BYTES) - first, SWEMU_MAP_ENTRIES);
    for (uintptr_t line = first; line < first + lines; line++) {
        STORE_RELAXED(cache->map.entries[line % SWEMU_MAP_ENTRIES], UNMAPPED);
    }
}

void slave_cache_map_always(struct slave_cache *cache, uintptr_t host_line)
{
    slave_cache_set_entry(cache, host_line, &cache->ignored_use, true);
    cache->filled[cache->fill_count++ % LISTED_ENTRIES] = host_line % SWEMU_MAP_ENTRIES;
}

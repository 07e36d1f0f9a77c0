#include "profile/sw26010pro/data_cache.h"

#include "abi/profile_hooks.h"
#include "abi/uncached.h"
#include "engine/host/image.h"
#include "engine/host/symbol.h"
#include "ldm/division.h"
#include "ldm/shared.h"
#include "profile/core/call.h"
#include "profile/sw26010pro/cache_sets.h"

#include <sys/param.h>

enum {
    WORD_BYTES = 8,
};

extern const struct swemu_uncached first_uncached[] __asm__("__start_" SWEMU_UNCACHED) __attribute__((weak));
extern const struct swemu_uncached end_uncached[] __asm__("__stop_" SWEMU_UNCACHED) __attribute__((weak));

/* The static variables that were given to set_ptr_uncached. */
static struct uncached_variable {
    struct swemu_uncached range;
    struct uncached_variable *next;
} * made_uncached;

static _Thread_local struct slave_cache *own_cache;    /* NULL if the job has none */
static _Thread_local struct swemu_uncached shared_ldm; /* the core's copy, which bypasses the cache too */

/* For code that has no cache. It stays empty. */
static struct swemu_cache_map empty_map;

/* The caches of the cores that are in a kernel. The others will be flushed before their next use. */
static struct slave_cache *caches[CHIP_MOST_GROUPS][CHIP_CORES];
static _Atomic uint64_t in_kernel[CHIP_MOST_GROUPS];

static void unmap_everywhere(uintptr_t start, size_t bytes)
{
    for (int group = 0; group < CHIP_MOST_GROUPS; group++) {
        for (uint64_t cores = atomic_load_explicit(&in_kernel[group], memory_order_acquire); cores;) {
            slave_cache_unmap(caches[group][cores_take(&cores)], start, bytes);
        }
    }
}

void data_cache_begin_kernel(struct core *core)
{
    if (!own_cache && ldm_division()->cache_bytes) {
        caches[core->group->number][core->number] = own_cache = slave_cache_new(ldm_division()->cache_bytes);
        clock_of(core)->cached_accesses = &own_cache->map.accesses;
        lines_report_changes(unmap_everywhere);
    }
    size_t shared_bytes;
    shared_ldm.address = shared_own_copy(&shared_bytes);
    shared_ldm.bytes = shared_bytes;
    swemu_meter.cache_map = own_cache ? &own_cache->map : &empty_map;
    if (own_cache) {
        slave_cache_flush(own_cache);
        atomic_fetch_or(&in_kernel[core->group->number], core_bit(core->number));
    }
}

void data_cache_end_kernel(struct core *core)
{
    if (own_cache) {
        atomic_fetch_and(&in_kernel[core->group->number], ~core_bit(core->number));
    }
}

void data_cache_bypass(void)
{
    swemu_meter.cache_map = &empty_map;
    shared_ldm.bytes = 0;
}

void data_cache_flush(struct core *core)
{
    (void)core;
    if (own_cache) {
        slave_cache_flush(own_cache);
    }
}

/* ---- Which memory is cached ---- */

static bool overlaps(const struct swemu_uncached *range, const char *start, size_t bytes)
{
    return (uintptr_t)start < (uintptr_t)range->address + range->bytes &&
           (uintptr_t)range->address < (uintptr_t)start + bytes;
}

static bool has_uncached_variable(const char *start, size_t bytes)
{
    for (const struct swemu_uncached *range = first_uncached; range < end_uncached; range++) {
        if (overlaps(range, start, bytes)) {
            return true;
        }
    }
    const struct uncached_variable *variable = made_uncached;
    while (variable && !overlaps(&variable->range, start, bytes)) {
        variable = variable->next;
    }
    return variable;
}

static bool is_uncached(const void *address)
{
    return image_holds(address) ? has_uncached_variable(address, 1) : lines_are_uncached(address);
}

static bool is_remote(const char *start, size_t bytes)
{
    const struct core *owner = core_owning(start);
    return (owner && owner != this_core) || overlaps(&shared_ldm, start, bytes);
}

/* For whole lines outside the heap's large blocks. */
static bool is_all_cached(uintptr_t host_line, size_t lines)
{
    const char *start = (const char *)(host_line * NUMBERED_LINE_BYTES);
    size_t bytes = lines * NUMBERED_LINE_BYTES;
    return !is_remote(start, bytes) && !has_uncached_variable(start, bytes);
}

/* A block of the heap ceases to be uncached when another takes its place. */
void data_cache_set_uncached(const void *address, size_t bytes, bool uncached)
{
    (void)bytes;
    struct symbol symbol;
    if (uncached && !lines_set_uncached(address) && !is_uncached(address) && symbol_at(address, &symbol)) {
        struct uncached_variable *variable = stats_allocate(sizeof *variable);
        *variable = (struct uncached_variable){{symbol.address, symbol.bytes}, made_uncached};
        made_uncached = variable;
        unmap_everywhere((uintptr_t)symbol.address, symbol.bytes);
    }
}

/* ---- Accesses ---- */

static inline __attribute__((always_inline)) struct cache_way
touch(struct slave_cache *cache, uint64_t number, uint64_t time, uint64_t *counters, bool stores)
{
    struct cache_way way;
    if (slave_cache_find(cache, number / LINE_HALVES, time, &way) == CACHE_MISSED) {
        counters[SWEMU_OUTCOME_MISS]++;
        swemu_meter.misses++;
    }
    if (stores && !way.is_dirty) {
        way.set->is_dirty[way.number] = way.is_dirty = true;
        counters[SWEMU_OUTCOME_DIRTIED]++;
        swemu_meter.write_backs++;
    }
    return way;
}

static inline void count_remote(uint64_t words, uint64_t *counters, bool stores)
{
    const struct chip_costs *costs = this_chip->costs;
    counters[SWEMU_OUTCOME_REMOTE] += words;
    swemu_meter.remote_ticks += words * (stores ? costs->remote_store_ticks : costs->remote_load_ticks);
}

/* The whole model, which does not use the map. Returns whether the range is in small blocks of the heap. */
static inline __attribute__((always_inline)) bool access_range(const char *address, size_t bytes,
                                                               uint64_t *counters, bool stores)
{
    uint64_t words = howmany((uintptr_t)address % WORD_BYTES + bytes, WORD_BYTES);
    if (is_remote(address, 1)) {
        count_remote(words, counters, stores);
        return false;
    }
    counters[SWEMU_OUTCOME_MEMORY] += words;
    struct slave_cache *cache = own_cache;
    if (!cache || is_uncached(address)) {
        counters[SWEMU_OUTCOME_UNCACHED] += words;
        *(stores ? &swemu_meter.stores : &swemu_meter.loads) += words;
        return false;
    }
    uint64_t before = cache->map.accesses;
    uint64_t time = before;
    uintptr_t start = (uintptr_t)address / NUMBERED_LINE_BYTES * NUMBERED_LINE_BYTES;
    for (uintptr_t at = start; at < (uintptr_t)address + bytes; at += NUMBERED_LINE_BYTES) {
        uint64_t number = line_number((const void *)at);
        if (number != LINE_UNNUMBERED) {
            touch(cache, number, ++time, counters, stores);
        }
    }
    cache->map.accesses += words;
    return time == before;
}

static __attribute__((noinline)) void access_slowly(uintptr_t address, uint64_t *counters, bool stores)
{
    uintptr_t host_line = address / NUMBERED_LINE_BYTES;
    if (this_kernel && access_range((const char *)address, 1, counters, stores) &&
        is_all_cached(host_line, 1)) {
        slave_cache_map_always(own_cache, host_line);
    }
}

/* For a line that is numbered, and cached in all its bytes: touches it, and enters it in the map. */
static inline __attribute__((always_inline)) void access_line(uintptr_t host_line, uint64_t number,
                                                              bool is_whole, uint64_t *counters, bool stores)
{
    struct slave_cache *cache = own_cache;
    counters[SWEMU_OUTCOME_MEMORY]++;
    struct cache_way way = touch(cache, number, ++cache->map.accesses, counters, stores);
    slave_cache_map(cache, way, host_line - number % LINE_HALVES,
                    is_whole ? BOTH_HALVES : number % LINE_HALVES);
}

static __attribute__((noinline)) void access_elsewhere(uintptr_t address, uint64_t *counters, bool stores)
{
    uintptr_t host_line = address / NUMBERED_LINE_BYTES;
    const struct block *block = block_at(host_line);
    uint64_t number = block ? block_number_of(block, host_line) : LINE_UNNUMBERED;
    if (number == LINE_UNNUMBERED || LOAD_RELAXED(block->is_uncached)) {
        access_slowly(address, counters, stores);
        return;
    }
    uintptr_t first = host_line - number % LINE_HALVES;
    bool is_whole = block_at(first) == block_at(first + 1) && is_all_cached(first, LINE_HALVES);
    if (is_whole || is_all_cached(host_line, 1)) {
        access_line(host_line, number, is_whole, counters, stores);
    } else {
        access_slowly(address, counters, stores);
    }
}

/* Most misses are inside a large block of the heap, which needs the fewest tests. */
static inline __attribute__((always_inline)) void access_unmapped(uintptr_t address, uint64_t *counters,
                                                                  bool stores)
{
    if (address - (uintptr_t)shared_ldm.address < shared_ldm.bytes) {
        count_remote(1, counters, stores);
        return;
    }
    if (UNLIKELY(swemu_meter.cache_map == &empty_map)) {
        access_slowly(address, counters, stores);
        return;
    }
    uintptr_t host_line = address / NUMBERED_LINE_BYTES;
    const struct block *block = block_at(host_line);
    uint64_t number = block ? block_number_of(block, host_line) : LINE_UNNUMBERED;
    if (__builtin_expect(number != LINE_UNNUMBERED && block->is_allocation &&
                             !LOAD_RELAXED(block->is_uncached) &&
                             host_line + 1 < block->first_host_line + block->lines,
                         1)) {
        access_line(host_line, number, true, counters, stores);
    } else {
        access_elsewhere(address, counters, stores);
    }
}

void swemu_timed_unmapped_load(uintptr_t address, uint64_t *counters)
{
    access_unmapped(address, counters, false);
}

void swemu_timed_unmapped_store(uintptr_t address, uint64_t *counters)
{
    access_unmapped(address, counters, true);
}

void swemu_timed_access(uintptr_t address, uint64_t *counters, int stores)
{
    struct swemu_cache_map *map = swemu_meter.cache_map;
    uint64_t entry = LOAD_RELAXED(map->entries[address / NUMBERED_LINE_BYTES % SWEMU_MAP_ENTRIES]);
    if ((entry ^ address) < (stores ? SWEMU_MAP_CLEAN : 2 * SWEMU_MAP_CLEAN)) {
        counters[SWEMU_OUTCOME_MEMORY]++;
        *(uint64_t *)((char *)map + entry % SWEMU_MAP_CLEAN) = ++map->accesses;
    } else {
        (stores ? swemu_timed_unmapped_store : swemu_timed_unmapped_load)(address, counters);
    }
}

void swemu_timed_block(uintptr_t address, size_t bytes, uint64_t *counters, int stores)
{
    if (this_kernel && bytes) {
        access_range((const char *)address, bytes, counters, stores);
    }
}

/* The race detector's shadow memory: a map from each byte of the address space to a 31-bit value, 0 at
 * first. It is a page table of variable granularity. A page whose bytes have one value takes one entry;
 * otherwise it is split into a cell for each word, and a word into a cell for each byte. So the map is hardly
 * ever larger than the memory that it covers. */
#ifndef SWEMU_CHECK_SHADOW_MAP_H
#define SWEMU_CHECK_SHADOW_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SHADOW_WORD_BYTES = 4,
    SHADOW_PAGE_SHIFT = 10,
    SHADOW_PAGE_BYTES = 1 << SHADOW_PAGE_SHIFT,
    SHADOW_PAGE_WORDS = SHADOW_PAGE_BYTES / SHADOW_WORD_BYTES,
    SHADOW_TABLE_SHIFT = 30,
    SHADOW_TABLE_PAGES = 1 << (SHADOW_TABLE_SHIFT - SHADOW_PAGE_SHIFT),
    SHADOW_TABLES = 1 << 18,
};

/* Set in an entry or a cell that is split. The other bits are then the index of its parts in a pool. */
#define SHADOW_SPLIT UINT32_C(0x80000000)

struct cell_pool {
    uint32_t *cells;
    size_t width;
    size_t count;
    size_t capacity;
    uint32_t first_free; /* an index plus 1 */
};

struct shadow_map {
    uint32_t **tables;
    struct cell_pool words; /* of split pages */
    struct cell_pool bytes; /* of split words */
    uint32_t **used_entries;
    size_t used_count;
    size_t used_capacity;
};

void shadow_start(struct shadow_map *map);

/* Takes time in proportion to what has been set. */
void shadow_clear(struct shadow_map *map);

/* Replaces the value of each run of equal bytes in the range by what `step` returns for it. `step` may be
 * called twice for the same bytes. With `writes`, the pages count as written until the map is cleared. */
typedef uint32_t shadow_step(void *context, uint32_t value, const char *address, size_t bytes);
void shadow_update(struct shadow_map *map, const char *address, size_t bytes, bool writes, shadow_step *step,
                   void *context);

void shadow_set(struct shadow_map *map, const char *address, size_t bytes, uint32_t value);

/* How many of the bytes, from the first on, have values that `accepts` holds for. With `only_written`, the
 * other pages pass without a test. */
typedef bool shadow_test(void *context, uint32_t value);
size_t shadow_span(const struct shadow_map *map, const char *address, size_t bytes, bool only_written,
                   shadow_test *accepts, void *context);

/* Visits every value in use, some of them more than once. */
void shadow_visit(const struct shadow_map *map, void (*visit)(void *context, uint32_t value), void *context);

static inline uint32_t *shadow_entry(const struct shadow_map *map, uintptr_t address)
{
    uint32_t *table = map->tables[(address >> SHADOW_TABLE_SHIFT) % SHADOW_TABLES];
    return table ? &table[(address >> SHADOW_PAGE_SHIFT) % SHADOW_TABLE_PAGES] : NULL;
}

/* Whether the entry's page counts as written. These flags are the second half of each table. */
static inline uint32_t *shadow_is_written(uint32_t *entry)
{
    return entry + SHADOW_TABLE_PAGES;
}

/* The cell of a word in a split page. */
static inline uint32_t *shadow_word(const struct shadow_map *map, uint32_t entry, uintptr_t address)
{
    return &map->words.cells[(size_t)(entry & ~SHADOW_SPLIT) * SHADOW_PAGE_WORDS +
                             address % SHADOW_PAGE_BYTES / SHADOW_WORD_BYTES];
}

static inline uint32_t shadow_get(const struct shadow_map *map, const char *address)
{
    const uint32_t *entry = shadow_entry(map, (uintptr_t)address);
    uint32_t value = entry ? *entry : 0;
    if (value & SHADOW_SPLIT) {
        value = *shadow_word(map, value, (uintptr_t)address);
    }
    if (value & SHADOW_SPLIT) {
        value = map->bytes.cells[(size_t)(value & ~SHADOW_SPLIT) * SHADOW_WORD_BYTES +
                                 (uintptr_t)address % SHADOW_WORD_BYTES];
    }
    return value;
}

/* Takes any address. It must be inlined, or GCC would drop the call as having no effect. */
static inline __attribute__((always_inline)) void shadow_prefetch(const struct shadow_map *map,
                                                                  uintptr_t address)
{
    const uint32_t *entry = shadow_entry(map, address);
    if (entry && *entry & SHADOW_SPLIT) {
        __builtin_prefetch(shadow_word(map, *entry, address));
    }
}

#endif

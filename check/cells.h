/* A map from each byte of memory to a 31-bit value, 0 at first. A page whose bytes agree takes one entry, and
 * a word whose bytes agree takes one cell, so the map is hardly ever larger than the memory that it covers.
 */
#ifndef SWEMU_CHECK_CELLS_H
#define SWEMU_CHECK_CELLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CELLS_WORD_BYTES = 4,
    CELLS_PAGE_SHIFT = 10,
    CELLS_PAGE_BYTES = 1 << CELLS_PAGE_SHIFT,
    CELLS_PAGE_WORDS = CELLS_PAGE_BYTES / CELLS_WORD_BYTES,
    CELLS_TABLE_SHIFT = 30,
    CELLS_TABLE_PAGES = 1 << (CELLS_TABLE_SHIFT - CELLS_PAGE_SHIFT),
    CELLS_TABLES = 1 << 18,
};

/* In an entry or a cell: the rest is the index of its parts in a pool. */
#define CELLS_DIVIDED UINT32_C(0x80000000)

struct cell_pool {
    uint32_t *cells;
    size_t width;
    size_t count;
    size_t capacity;
    uint32_t first_free; /* an index plus 1 */
};

struct cells {
    uint32_t **tables;
    struct cell_pool words; /* of divided pages */
    struct cell_pool bytes; /* of divided words */
    uint32_t **used_entries;
    size_t used_count;
    size_t used_capacity;
};

void cells_start(struct cells *cells);

/* Takes time in proportion to what has been set. */
void cells_clear(struct cells *cells);

uint32_t cells_get(const struct cells *cells, const char *address);

/* Replaces the value of each run of bytes that have the same one. A step may be taken twice. */
typedef uint32_t cells_step(void *context, uint32_t value, const char *address, size_t bytes);
void cells_update(struct cells *cells, const char *address, size_t bytes, cells_step *step, void *context);

/* Visits every value in use, some of them more than once. */
void cells_visit(const struct cells *cells, void (*visit)(void *context, uint32_t value), void *context);

static inline uint32_t *cells_entry(const struct cells *cells, uintptr_t address)
{
    uint32_t *table = cells->tables[(address >> CELLS_TABLE_SHIFT) % CELLS_TABLES];
    return table ? &table[(address >> CELLS_PAGE_SHIFT) % CELLS_TABLE_PAGES] : NULL;
}

/* The cell of a word in a divided page. */
static inline uint32_t *cells_word(const struct cells *cells, uint32_t entry, uintptr_t address)
{
    return &cells->words.cells[(size_t)(entry & ~CELLS_DIVIDED) * CELLS_PAGE_WORDS +
                               address % CELLS_PAGE_BYTES / CELLS_WORD_BYTES];
}

/* Takes any address. GCC would drop a call to this, as having no effect. */
static inline __attribute__((always_inline)) void cells_prefetch(const struct cells *cells, uintptr_t address)
{
    const uint32_t *entry = cells_entry(cells, address);
    if (entry && *entry & CELLS_DIVIDED) {
        __builtin_prefetch(cells_word(cells, *entry, address));
    }
}

#endif

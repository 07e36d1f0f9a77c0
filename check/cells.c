#include "check/cells.h"

#include "check/storage.h"

struct update {
    struct cells *cells;
    cells_step *step;
    void *context;
};

void cells_start(struct cells *cells)
{
    *cells = (struct cells){
        .tables = storage_reserve(CELLS_TABLES * sizeof *cells->tables),
        .words.width = CELLS_PAGE_WORDS,
        .bytes.width = CELLS_WORD_BYTES,
    };
}

void cells_clear(struct cells *cells)
{
    for (size_t i = 0; i < cells->used_count; i++) {
        *cells->used_entries[i] = 0;
    }
    cells->used_count = 0;
    cells->words.count = cells->bytes.count = 0;
    cells->words.first_free = cells->bytes.first_free = 0;
}

static uint32_t *parts_of(const struct cell_pool *pool, uint32_t divided)
{
    return &pool->cells[(divided & ~CELLS_DIVIDED) * pool->width];
}

static void fill(uint32_t *cells, size_t count, uint32_t value)
{
    typedef uint32_t four_cells __attribute__((vector_size(16), aligned(4)));
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        *(four_cells *)&cells[i] = (four_cells){value, value, value, value};
    }
    for (; i < count; i++) {
        cells[i] = value;
    }
}

/* How many cells, of at most `count`, are equal to the first. */
static size_t run_length(const uint32_t *cells, size_t count)
{
    typedef uint64_t two_cells __attribute__((aligned(4), may_alias));
    uint64_t pair = cells[0] * (UINT64_C(1) << 32 | 1);
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        const two_cells *next = (const two_cells *)&cells[i];
        if ((next[0] ^ pair) | (next[1] ^ pair) | (next[2] ^ pair) | (next[3] ^ pair)) {
            break;
        }
    }
    while (i < count && cells[i] == cells[0]) {
        i++;
    }
    return i;
}

static uint32_t divide(struct cell_pool *pool, uint32_t value)
{
    uint32_t index;
    if (pool->first_free) {
        index = pool->first_free - 1;
        pool->first_free = *parts_of(pool, index);
    } else {
        pool->cells =
            storage_grow(pool->cells, &pool->capacity, pool->count, pool->width * sizeof *pool->cells);
        index = pool->count++;
    }
    fill(parts_of(pool, index), pool->width, value);
    return index | CELLS_DIVIDED;
}

static void unite_if_equal(struct cell_pool *pool, uint32_t *divided)
{
    uint32_t *parts = parts_of(pool, *divided);
    uint32_t value = parts[0];
    if (parts[pool->width - 1] == value && run_length(parts, pool->width) == pool->width) {
        parts[0] = pool->first_free;
        pool->first_free = (*divided & ~CELLS_DIVIDED) + 1;
        *divided = value;
    }
}

uint32_t cells_get(const struct cells *cells, const char *address)
{
    const uint32_t *entry = cells_entry(cells, (uintptr_t)address);
    uint32_t value = entry ? *entry : 0;
    if (value & CELLS_DIVIDED) {
        value = *cells_word(cells, value, (uintptr_t)address);
    }
    if (value & CELLS_DIVIDED) {
        value = parts_of(&cells->bytes, value)[(uintptr_t)address % CELLS_WORD_BYTES];
    }
    return value;
}

/* Deals with a page or a word in one step if it can, and else leaves it divided, with the step still to take.
 */
static bool update_whole(const struct update *update, struct cell_pool *pool, uint32_t *cell,
                         const char *address, size_t bytes, size_t whole_bytes)
{
    if (*cell & CELLS_DIVIDED) {
        return false;
    }
    uint32_t value = update->step(update->context, *cell, address, bytes);
    if (value == *cell || bytes == whole_bytes) {
        *cell = value;
        return true;
    }
    *cell = divide(pool, *cell);
    return false;
}

static void update_word(const struct update *update, uint32_t *cell, const char *address, size_t bytes)
{
    struct cell_pool *pool = &update->cells->bytes;
    if (update_whole(update, pool, cell, address, bytes, CELLS_WORD_BYTES)) {
        return;
    }
    uint32_t *parts = parts_of(pool, *cell) + (uintptr_t)address % CELLS_WORD_BYTES;
    for (size_t i = 0; i < bytes; i++) {
        parts[i] = update->step(update->context, parts[i], address + i, 1);
    }
    unite_if_equal(pool, cell);
}

static void update_page(const struct update *update, uint32_t *entry, const char *address, size_t bytes)
{
    struct cells *cells = update->cells;
    if (update_whole(update, &cells->words, entry, address, bytes, CELLS_PAGE_BYTES)) {
        return;
    }
    const char *end = address + bytes;
    while (address < end) {
        uint32_t *cell = cells_word(cells, *entry, (uintptr_t)address);
        size_t left = end - address;
        size_t done = CELLS_WORD_BYTES - (uintptr_t)address % CELLS_WORD_BYTES;
        if (done < CELLS_WORD_BYTES || left < CELLS_WORD_BYTES || *cell & CELLS_DIVIDED) {
            done = done < left ? done : left;
            update_word(update, cell, address, done);
        } else {
            size_t count = run_length(cell, left / CELLS_WORD_BYTES);
            done = count * CELLS_WORD_BYTES;
            fill(cell, count, update->step(update->context, *cell, address, done));
        }
        address += done;
    }
    if ((uintptr_t)end % CELLS_PAGE_BYTES == 0) {
        unite_if_equal(&cells->words, entry);
    }
}

void cells_update(struct cells *cells, const char *address, size_t bytes, cells_step *step, void *context)
{
    const struct update update = {cells, step, context};
    while (bytes) {
        uint32_t *entry = cells_entry(cells, (uintptr_t)address);
        if (!entry) {
            cells->tables[((uintptr_t)address >> CELLS_TABLE_SHIFT) % CELLS_TABLES] =
                storage_reserve(CELLS_TABLE_PAGES * sizeof *entry);
            continue;
        }
        size_t part = CELLS_PAGE_BYTES - (uintptr_t)address % CELLS_PAGE_BYTES;
        part = part < bytes ? part : bytes;
        bool unused = *entry == 0;
        update_page(&update, entry, address, part);
        if (unused && *entry) {
            cells->used_entries = storage_grow(cells->used_entries, &cells->used_capacity, cells->used_count,
                                               sizeof *cells->used_entries);
            cells->used_entries[cells->used_count++] = entry;
        }
        address += part;
        bytes -= part;
    }
}

void cells_visit(const struct cells *cells, void (*visit)(void *context, uint32_t value), void *context)
{
    for (size_t i = 0; i < cells->used_count; i++) {
        uint32_t entry = *cells->used_entries[i];
        size_t count = entry & CELLS_DIVIDED ? CELLS_PAGE_WORDS : 1;
        const uint32_t *words = entry & CELLS_DIVIDED ? parts_of(&cells->words, entry) : &entry;
        for (size_t word = 0; word < count; word += run_length(&words[word], count - word)) {
            if (!(words[word] & CELLS_DIVIDED)) {
                visit(context, words[word]);
                continue;
            }
            for (int byte = 0; byte < CELLS_WORD_BYTES; byte++) {
                visit(context, parts_of(&cells->bytes, words[word])[byte]);
            }
        }
    }
}

#include "check/shadow/map.h"

#include "check/base/storage.h"

#include <sys/param.h>

struct shadow_update {
    struct shadow_map *map;
    shadow_step *step;
    void *context;
};

void shadow_start(struct shadow_map *map)
{
    *map = (struct shadow_map){
        .tables = storage_reserve(SHADOW_TABLES * sizeof *map->tables),
        .words.width = SHADOW_PAGE_WORDS,
        .bytes.width = SHADOW_WORD_BYTES,
    };
}

void shadow_clear(struct shadow_map *map)
{
    for (size_t i = 0; i < map->used_count; i++) {
        *map->used_entries[i] = *shadow_is_written(map->used_entries[i]) = 0;
    }
    map->used_count = 0;
    map->words.count = map->bytes.count = 0;
    map->words.first_free = map->bytes.first_free = 0;
}

static uint32_t *parts_of(const struct cell_pool *pool, uint32_t is_split)
{
    return &pool->cells[(is_split & ~SHADOW_SPLIT) * pool->width];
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

static uint32_t split(struct cell_pool *pool, uint32_t value)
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
    return index | SHADOW_SPLIT;
}

static void merge_if_equal(struct cell_pool *pool, uint32_t *is_split)
{
    uint32_t *parts = parts_of(pool, *is_split);
    uint32_t value = parts[0];
    if (parts[pool->width - 1] == value && run_length(parts, pool->width) == pool->width) {
        parts[0] = pool->first_free;
        pool->first_free = (*is_split & ~SHADOW_SPLIT) + 1;
        *is_split = value;
    }
}

/* Updates a page or a word without splitting it, if that is possible. Otherwise it returns false and
 * leaves it split, for the caller to update the parts. */
static bool update_whole(const struct shadow_update *update, struct cell_pool *pool, uint32_t *cell,
                         const char *address, size_t bytes, size_t whole_bytes)
{
    if (*cell & SHADOW_SPLIT) {
        return false;
    }
    uint32_t value = update->step(update->context, *cell, address, bytes);
    if (value == *cell || bytes == whole_bytes) {
        *cell = value;
        return true;
    }
    *cell = split(pool, *cell);
    return false;
}

static void update_word(const struct shadow_update *update, uint32_t *cell, const char *address, size_t bytes)
{
    struct cell_pool *pool = &update->map->bytes;
    if (update_whole(update, pool, cell, address, bytes, SHADOW_WORD_BYTES)) {
        return;
    }
    uint32_t *parts = parts_of(pool, *cell) + (uintptr_t)address % SHADOW_WORD_BYTES;
    for (size_t i = 0; i < bytes; i++) {
        parts[i] = update->step(update->context, parts[i], address + i, 1);
    }
    merge_if_equal(pool, cell);
}

static void update_page(const struct shadow_update *update, uint32_t *entry, const char *address,
                        size_t bytes)
{
    struct shadow_map *map = update->map;
    if (update_whole(update, &map->words, entry, address, bytes, SHADOW_PAGE_BYTES)) {
        return;
    }
    const char *end = address + bytes;
    while (address < end) {
        uint32_t *cell = shadow_word(map, *entry, (uintptr_t)address);
        size_t left = end - address;
        size_t done = SHADOW_WORD_BYTES - (uintptr_t)address % SHADOW_WORD_BYTES;
        if (done < SHADOW_WORD_BYTES || left < SHADOW_WORD_BYTES || *cell & SHADOW_SPLIT) {
            done = done < left ? done : left;
            update_word(update, cell, address, done);
        } else {
            size_t count = run_length(cell, left / SHADOW_WORD_BYTES);
            done = count * SHADOW_WORD_BYTES;
            fill(cell, count, update->step(update->context, *cell, address, done));
        }
        address += done;
    }
    if ((uintptr_t)end % SHADOW_PAGE_BYTES == 0) {
        merge_if_equal(&map->words, entry);
    }
}

void shadow_update(struct shadow_map *map, const char *address, size_t bytes, bool writes, shadow_step *step,
                   void *context)
{
    const struct shadow_update update = {map, step, context};
    while (bytes) {
        uint32_t *entry = shadow_entry(map, (uintptr_t)address);
        if (!entry) {
            map->tables[((uintptr_t)address >> SHADOW_TABLE_SHIFT) % SHADOW_TABLES] =
                storage_reserve(2 * SHADOW_TABLE_PAGES * sizeof *entry);
            continue;
        }
        size_t part = SHADOW_PAGE_BYTES - (uintptr_t)address % SHADOW_PAGE_BYTES;
        part = part < bytes ? part : bytes;
        bool unused = *entry == 0;
        update_page(&update, entry, address, part);
        if (writes && *entry) {
            *shadow_is_written(entry) = true;
        }
        if (unused && *entry) {
            map->used_entries = storage_grow(map->used_entries, &map->used_capacity, map->used_count,
                                             sizeof *map->used_entries);
            map->used_entries[map->used_count++] = entry;
        }
        address += part;
        bytes -= part;
    }
}

static uint32_t to_value(void *value, uint32_t from, const char *address, size_t bytes)
{
    (void)from, (void)address, (void)bytes;
    return *(const uint32_t *)value;
}

void shadow_set(struct shadow_map *map, const char *address, size_t bytes, uint32_t value)
{
    shadow_update(map, address, bytes, false, to_value, &value);
}

/* The value at the address, and how many bytes have it from there on: at least one, at most a page. */
static uint32_t run_at(const struct shadow_map *map, uintptr_t address, size_t *bytes)
{
    const uint32_t *entry = shadow_entry(map, address);
    *bytes = SHADOW_PAGE_BYTES - address % SHADOW_PAGE_BYTES;
    if (!entry || !(*entry & SHADOW_SPLIT)) {
        return entry ? *entry : 0;
    }
    const uint32_t *cell = shadow_word(map, *entry, address);
    size_t offset = address % SHADOW_WORD_BYTES;
    if (*cell & SHADOW_SPLIT) {
        *bytes = 1;
        return parts_of(&map->bytes, *cell)[offset];
    }
    *bytes = run_length(cell, (*bytes + offset) / SHADOW_WORD_BYTES) * SHADOW_WORD_BYTES - offset;
    return *cell;
}

/* How many bytes from the address on lie in pages that are not written. It looks only as far as `bytes`, or
 * the end of the table. */
static size_t unwritten_bytes(const struct shadow_map *map, uintptr_t address, size_t bytes)
{
    uint32_t *entry = shadow_entry(map, address);
    if (entry && *shadow_is_written(entry)) {
        return 0;
    }
    size_t offset = address % SHADOW_PAGE_BYTES;
    size_t pages = MIN((offset + bytes + SHADOW_PAGE_BYTES - 1) / SHADOW_PAGE_BYTES,
                       SHADOW_TABLE_PAGES - (address >> SHADOW_PAGE_SHIFT) % SHADOW_TABLE_PAGES);
    return (entry ? run_length(shadow_is_written(entry), pages) : pages) * SHADOW_PAGE_BYTES - offset;
}

size_t shadow_span(const struct shadow_map *map, const char *address, size_t bytes, bool only_written,
                   shadow_test *accepts, void *context)
{
    uint32_t accepted = SHADOW_SPLIT;
    for (size_t done = 0, run; done < bytes; done += run) {
        run = only_written ? unwritten_bytes(map, (uintptr_t)address + done, bytes - done) : 0;
        if (run) {
            continue;
        }
        uint32_t value = run_at(map, (uintptr_t)address + done, &run);
        if (value != accepted && !accepts(context, value)) {
            return done;
        }
        accepted = value;
    }
    return bytes;
}

void shadow_visit(const struct shadow_map *map, void (*visit)(void *context, uint32_t value), void *context)
{
    for (size_t i = 0; i < map->used_count; i++) {
        uint32_t entry = *map->used_entries[i];
        size_t count = entry & SHADOW_SPLIT ? SHADOW_PAGE_WORDS : 1;
        const uint32_t *words = entry & SHADOW_SPLIT ? parts_of(&map->words, entry) : &entry;
        for (size_t word = 0; word < count; word += run_length(&words[word], count - word)) {
            if (!(words[word] & SHADOW_SPLIT)) {
                visit(context, words[word]);
                continue;
            }
            for (int byte = 0; byte < SHADOW_WORD_BYTES; byte++) {
                visit(context, parts_of(&map->bytes, words[word])[byte]);
            }
        }
    }
}

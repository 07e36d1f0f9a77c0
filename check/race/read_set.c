#include "check/race/read_set.h"

#include "check/base/storage.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CLUSTERS = 4096,
    MOST_HELD_BYTES = 64 << 20,
    WORD_BITS = 32,
};

/* The index of the first cluster that ends after the address. */
static size_t first_after(const struct read_sets *sets, const char *address)
{
    size_t low = 0;
    for (size_t high = sets->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (sets->clusters[middle].range.end > address) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static struct read_cluster remove_at(struct read_sets *sets, size_t index)
{
    struct read_cluster removed = sets->clusters[index];
    sets->count--;
    memmove(&sets->clusters[index], &sets->clusters[index + 1], (sets->count - index) * sizeof removed);
    return removed;
}

static void insert(struct read_sets *sets, struct read_set *set)
{
    struct read_cluster joined = {set->range, set, set};
    size_t index = first_after(sets, set->range.start);
    while (index < sets->count && sets->clusters[index].range.start < set->range.end) {
        struct read_cluster older = remove_at(sets, index);
        older.last->next = joined.first;
        joined.first = older.first;
        joined.range.start = older.range.start < joined.range.start ? older.range.start : joined.range.start;
        joined.range.end = older.range.end > joined.range.end ? older.range.end : joined.range.end;
    }
    sets->clusters = storage_grow(sets->clusters, &sets->capacity, sets->count, sizeof joined);
    memmove(&sets->clusters[index + 1], &sets->clusters[index], (sets->count - index) * sizeof joined);
    sets->clusters[index] = joined;
    sets->count++;
}

/* Gives the set a list in place of its bitmap, if that takes at most half the room. */
static struct read_set *shrink(struct read_set *set, size_t words)
{
    size_t count = 0;
    for (size_t i = 0; i < words && count <= words / 2; i++) {
        for (uint32_t bits = set->contents[i]; bits; bits &= bits - 1) {
            count++;
        }
    }
    if (!count || count > words / 2) {
        return set;
    }
    size_t bytes = sizeof *set + count * sizeof *set->contents;
    struct read_set *list = storage_zeroed(bytes);
    *list = *set;
    list->held_bytes = bytes;
    for (size_t i = 0; i < words; i++) {
        for (uint32_t bits = set->contents[i]; bits; bits &= bits - 1) {
            list->contents[list->listed++] = (uint32_t)(i * WORD_BITS) + __builtin_ctz(bits);
        }
    }
    free(set);
    return list;
}

void read_sets_add(struct read_sets *sets, site_t site, struct timestamp timestamp,
                   struct address_range range, size_t element_bytes, const uint8_t *marks)
{
    size_t elements = (size_t)(range.end - range.start) / element_bytes;
    size_t words = (elements + WORD_BITS - 1) / WORD_BITS;
    size_t bytes = sizeof(struct read_set) + words * sizeof(uint32_t);
    struct read_set *set = storage_zeroed(bytes);
    *set = (struct read_set){NULL, site, timestamp, range, element_bytes, bytes, 0};
    uint8_t *bitmap = (uint8_t *)set->contents; /* the host is little-endian */
    for (size_t i = 0; i * CHAR_BIT < elements; i++) {
        uint64_t eight;
        memcpy(&eight, marks + i * CHAR_BIT, sizeof eight);
        bitmap[i] = eight * UINT64_C(0x0102040810204080) >> 56; /* gathers the low bit of each byte */
    }
    if (elements % WORD_BITS) {
        set->contents[words - 1] &= (UINT32_C(1) << elements % WORD_BITS) - 1;
    }
    set = shrink(set, words);

    /* The first set with a vector clock pays for keeping it alive. */
    if (timestamp.vector->serial != sets->last_serial) {
        set->held_bytes += (size_t)vector_clock_width * sizeof *timestamp.vector->epochs;
        sets->last_serial = timestamp.vector->serial;
    }
    vector_clock_ref(timestamp.vector);
    sets->held_bytes += set->held_bytes;
    insert(sets, set);
}

static bool has_bit(const struct read_set *set, size_t element)
{
    return set->contents[element / WORD_BITS] >> element % WORD_BITS & 1;
}

bool read_set_next_run(const struct read_set *set, size_t *position, struct address_range *run)
{
    size_t first = 0;
    size_t end = 0;
    if (set->listed && *position < set->listed) {
        first = end = set->contents[*position];
        for (; *position < set->listed && set->contents[*position] == end; ++*position) {
            end++;
        }
    } else if (!set->listed) {
        size_t elements = (size_t)(set->range.end - set->range.start) / set->element_bytes;
        for (first = *position; first < elements && !has_bit(set, first);) {
            uint32_t rest = set->contents[first / WORD_BITS] >> first % WORD_BITS;
            first += rest ? (size_t)__builtin_ctz(rest) : WORD_BITS - first % WORD_BITS;
        }
        for (end = first; end < elements && has_bit(set, end);) {
            end++;
        }
        *position = end;
    }
    *run = (struct address_range){set->range.start + first * set->element_bytes,
                                  set->range.start + end * set->element_bytes};
    return end > first;
}

bool read_sets_are_full(const struct read_sets *sets)
{
    return sets->count > MOST_CLUSTERS || sets->held_bytes > MOST_HELD_BYTES;
}

struct read_set *read_sets_take(struct read_sets *sets, struct address_range range)
{
    size_t index = first_after(sets, range.start);
    return index < sets->count && sets->clusters[index].range.start < range.end ? remove_at(sets, index).first
                                                                                : NULL;
}

struct read_set *read_sets_free(struct read_sets *sets, struct read_set *set)
{
    struct read_set *next = set->next;
    sets->held_bytes -= set->held_bytes;
    vector_clock_unref(set->timestamp.vector);
    free(set);
    return next;
}

void read_sets_avoid(const struct read_sets *sets, const char *address, struct address_range *range)
{
    size_t index = first_after(sets, address);
    if (index > 0 && sets->clusters[index - 1].range.end > range->start) {
        range->start = sets->clusters[index - 1].range.end;
    }
    if (index < sets->count && sets->clusters[index].range.start <= address) {
        range->start = range->end = address;
    } else if (index < sets->count && sets->clusters[index].range.start < range->end) {
        range->end = sets->clusters[index].range.start;
    }
}

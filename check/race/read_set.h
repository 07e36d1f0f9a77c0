/* Scattered reads that are not in the history yet. Most memory that a kernel reads is never written, and then
 * its reads need never be recorded. So they wait here, until a write comes near them. */
#ifndef SWEMU_CHECK_RACE_READ_SET_H
#define SWEMU_CHECK_RACE_READ_SET_H

#include "check/base/memory_block.h"
#include "check/race/clock.h"

/* The elements that one site has read in one epoch, numbered from the start of the range. It has a bitmap of
 * them, or a list if they are few. */
struct read_set {
    struct read_set *next;
    site_t site;
    struct timestamp timestamp;
    struct address_range range;
    size_t element_bytes;
    size_t held_bytes;
    size_t listed; /* how many numbers the list has, or 0 for a bitmap */
    uint32_t contents[];
};

/* Sets that overlap form a cluster, in which the oldest comes first. */
struct read_cluster {
    struct address_range range;
    struct read_set *first;
    struct read_set *last;
};

struct read_sets {
    struct read_cluster *clusters; /* disjoint, and in the order of their addresses */
    size_t count;
    size_t capacity;
    size_t held_bytes;
    uint64_t last_serial; /* of the newest set's vector clock */
};

/* `marks` has a byte for each element, which is 0 or 1. It may be read up to 7 bytes past its end. */
void read_sets_add(struct read_sets *sets, site_t site, struct timestamp timestamp,
                   struct address_range range, size_t element_bytes, const uint8_t *marks);

bool read_sets_are_full(const struct read_sets *sets);

/* Takes out one cluster that overlaps the range, and returns its first set; or NULL if there is none. */
struct read_set *read_sets_take(struct read_sets *sets, struct address_range range);

/* Frees a set that has been taken out, and returns the next. */
struct read_set *read_sets_free(struct read_sets *sets, struct read_set *set);

/* Narrows the range, which holds the address, until it overlaps no cluster. It is empty if one holds the
 * address. */
void read_sets_avoid(const struct read_sets *sets, const char *address, struct address_range *range);

static inline bool read_sets_may_overlap(const struct read_sets *sets, const char *address, size_t bytes)
{
    return sets->count && address < sets->clusters[sets->count - 1].range.end &&
           address + bytes > sets->clusters[0].range.start;
}

/* Finds the set's next run of elements. `position` is 0 at first. Returns false after the last run. */
bool read_set_next_run(const struct read_set *set, size_t *position, struct address_range *run);

#endif

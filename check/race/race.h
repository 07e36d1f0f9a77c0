/* Loads and stores of shared memory, and the findings that come of accesses that nothing orders. Only the
 * holder of the serial lock may call these. */
#ifndef SWEMU_CHECK_RACE_RACE_H
#define SWEMU_CHECK_RACE_RACE_H

#include "check/race/history.h"

struct thread_state {
    struct access_history *history; /* its group's */
    struct thread_clock clock;
    const volatile void *lock; /* a word that it has changed from 0 with an atomic operation */
};

struct group_state {
    struct group *group;
    uint64_t running; /* the cores that are spawned and not joined */
    unsigned spawns;
    site_t spawn_site;
    struct thread_clock master;
    struct thread_clock *clocks[CHIP_CORES];
    struct access_history history;
};

void race_record(struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access);

/* An atomic operation follows the last one on its word, but not a plain store that happened to come first. */
void race_update(struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access);

/* The history's `conflict`. */
void race_report(struct access_history *history, const struct shared_access *access,
                 const struct shadow_state *earlier, const char *address, bool same_value);

/* The plain store that frees a lock counts as part of it. */
static inline void race_note_atomic(struct thread_state *thread, const volatile void *word)
{
    if (*(const volatile char *)word == 0) {
        thread->lock = word;
    }
}

#endif

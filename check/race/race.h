/* The race detector's state for a core and for a group. It passes loads, stores and atomic operations to
 * the history, and turns the history's conflicts into findings. The caller must hold the serial lock. */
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

/* An atomic operation. It acquires from the last write to its word if that was atomic or volatile. */
void race_update(struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access);

/* The callback for the `conflict` of a group_state's history. */
void race_report(struct access_history *history, const struct shared_access *access,
                 const struct shadow_state *earlier, const char *address, bool same_value);

/* An atomic operation on a word that is 0 may take a lock. The plain store that releases it then counts as
 * atomic. */
static inline void race_note_atomic(struct thread_state *thread, const volatile void *word)
{
    if (*(const volatile char *)word == 0) {
        thread->lock = word;
    }
}

#endif

/* The race detector's state for a core, a group and the process. It passes loads, stores and atomic
 * operations to the history. The caller must hold the serial lock. */
#ifndef SWEMU_CHECK_RACE_RACE_H
#define SWEMU_CHECK_RACE_RACE_H

#include "check/race/history.h"

enum {
    ATOMIC_SITES = 61,
};

struct thread_state {
    struct access_history *history;
    struct thread_clock clock;
    const volatile void *lock;      /* a word that it has changed from 0 with an atomic operation */
    bool has_spun;                  /* since its last atomic operation */
    uint32_t atomics[ATOMIC_SITES]; /* counts of its atomic operations, by a hash of the site */
};

struct group_state {
    struct group *group;
    struct group_state *leader; /* the group whose master drives this one: itself, except under -mpecg */
    uint64_t running;           /* the cores that are spawned and not joined */
    unsigned spawns;
    site_t spawn_site;
    struct thread_clock master; /* in use only in a leader */
    struct thread_clock *clocks[CHIP_CORES];
};

extern struct access_history race_history;
extern struct group_state *race_groups[CHIP_MOST_GROUPS]; /* by number; NULL until it is made */

/* Whether any group has cores that are spawned and not joined. */
bool race_is_running(void);

void race_record(struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access);

/* An atomic operation. It acquires from the last write to its word if that was atomic or volatile. */
void race_update(struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access);

/* A core has looked at a flag in main memory. */
void race_poll(struct thread_state *thread, const struct checked_access *access);

/* Lets the other cores run before an atomic operation, as often as is worth while. Otherwise one core would
 * take every task of a pool, and no race between tasks would show. */
void race_take_turns(struct thread_state *thread, site_t site);

/* Whether this is one of the core's first few such operations at the site. */
bool race_is_early(struct thread_state *thread, site_t site);

/* An atomic operation on a word that is 0 may take a lock. The plain store that releases it then counts as
 * atomic. */
static inline void race_note_atomic(struct thread_state *thread, const volatile void *word)
{
    if (*(const volatile char *)word == 0) {
        thread->lock = word;
    }
}

#endif

/* The race detector's state for a core, a group and the process. It passes loads, stores and atomic
 * operations to the history. The caller must hold the serial lock. */
#ifndef SWEMU_CHECK_RACE_RACE_H
#define SWEMU_CHECK_RACE_RACE_H

#include "check/race/release_log.h"
#include "check/race/window.h"

enum {
    /* A core lets the others run before each of its first atomic operations at a site, and then before runs.
     */
    SINGLE_ATOMICS = 64,
    ATOMICS_IN_A_SHORT_RUN = 256,
    ATOMICS_IN_A_RUN = 2048, /* after the first run of this length */
};

struct thread_state {
    struct access_history *history;
    struct thread_clock clock;
    const volatile void *lock;    /* a word that it has changed from 0 with an atomic operation */
    const volatile void *updated; /* the word of its last atomic operation */
    uint8_t kept_turns;           /* see race_keeps_turn */
    bool has_spun;                /* since its last atomic operation */
    uint32_t atomics[SITE_SLOTS]; /* counts of its atomic operations, by a hash of the site */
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

/* Counts over all cores, by which a core sees whether others still queue for a lock. */
extern unsigned race_spins;
extern unsigned race_flag_stores;

/* Whether any group has cores that are spawned and not joined. */
bool race_is_running(void);

/* Brings the history and the running core's clock up to date with its windows and its log of releases. Call
 * it before another thread runs, and before every event that orders threads or records another's accesses. */
static inline void race_settle(struct access_history *history)
{
    windows_close(history);
    release_log_settle();
}

/* For the running core, or for a master. */
void race_record(struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access);

/* An atomic operation. It acquires from the last write to its word if that was atomic or volatile. */
void race_update(struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access);

/* The fast path for a plain access of the running core. Returns false if it has not recorded it. */
static inline bool race_record_quickly(struct thread_state *thread, const char *address, size_t bytes,
                                       site_t site, unsigned flags)
{
    if (!history_record_quickly(thread->history, &thread->clock, site, flags, (uintptr_t)address, bytes)) {
        return false;
    }
    release_log_access(address, bytes, site, flags);
    return true;
}

/* See window_move. */
void race_move_window(struct thread_state *thread, struct swemu_window *window,
                      const struct checked_access *access, struct address_range bounds);

/* The fast path for a release that the running core has just made before. See release_log_repeat. */
static inline bool race_repeat_release(const char *address, size_t bytes, site_t site, unsigned flags)
{
    if (!release_log_repeat(address, bytes, site, flags | ACCESS_WRITES | LOGGED_RELEASE)) {
        return false;
    }
    window_generation++; /* no window is open beside the log */
    return true;
}

static inline unsigned race_flags_of_volatile_store(const struct access_history *history, int thread,
                                                    const char *address)
{
    return ACCESS_WRITES | ACCESS_VOLATILE | (history->awaited[thread] == address ? ACCESS_CLAIMS : 0);
}

static inline void race_note_volatile_store(struct access_history *history, int thread)
{
    history->awaited[thread] = history->sole_flag[thread] = NULL;
    race_flag_stores++;
}

void race_poll_anew(struct thread_state *thread, const char *address, size_t bytes, unsigned flags,
                    site_t site);

/* A core has looked at a flag, wherever that lies. */
static inline void race_note_flag(struct thread_state *thread, const char *address, unsigned flags)
{
    const char **sole = &thread->history->sole_flag[thread->clock.now.thread];
    if (*sole != address && flags & (SWEMU_ACCESS_VOLATILE | SWEMU_ACCESS_ATOMIC)) {
        *sole = !*sole && flags & SWEMU_ACCESS_WAIT ? address : SEVERAL_FLAGS;
    }
}

/* A core has looked at a flag in main memory. */
static inline void race_poll(struct thread_state *thread, const char *address, size_t bytes, unsigned flags,
                             site_t site)
{
    if (!release_log_repeat(address, bytes, site, LOGGED_POLL)) {
        race_poll_anew(thread, address, bytes, flags, site);
    }
    const char **awaited = &thread->history->awaited[thread->clock.now.thread];
    /* A loop that draws tickets looks at its own update, and waits for nobody. */
    if (*awaited == address && address != thread->updated) {
        thread->has_spun = true;
        race_spins++;
    }
    *awaited = flags & SWEMU_ACCESS_WAIT ? address : NULL;
}

/* Counts an atomic operation, or a store that takes a flag. Returns how many came before it at its site. */
static inline uint32_t race_count_at(struct thread_state *thread, site_t site)
{
    return thread->atomics[site_slot(site)]++;
}

void race_yield(struct thread_state *thread, uint32_t count);

/* Lets the other cores run before an atomic operation, as often as is worth while. Otherwise one core would
 * take every task of a pool, and no race between tasks would show. */
static inline void race_take_turns(struct thread_state *thread, site_t site)
{
    uint32_t count = race_count_at(thread, site);
    uint32_t run = count < SINGLE_ATOMICS     ? 1
                   : count < ATOMICS_IN_A_RUN ? ATOMICS_IN_A_SHORT_RUN
                                              : ATOMICS_IN_A_RUN;
    if ((count & (run - 1)) == 0 || thread->has_spun) {
        race_yield(thread, count);
    }
}

/* A loop that draws tickets looks like a wait to the compiler. But one that keeps reaching new addresses is
 * at work, and each of its turns would leave states in the history. */
bool race_keeps_turn(struct thread_state *thread);

/* An atomic operation on a word that is 0 may take a lock. The plain store that releases it then counts as
 * atomic. */
static inline void race_note_atomic(struct thread_state *thread, const volatile void *word)
{
    thread->updated = word;
    if (*(const volatile char *)word == 0) {
        thread->lock = word;
    }
}

#endif

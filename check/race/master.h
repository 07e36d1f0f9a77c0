/* The master's accesses while a kernel runs. The master appends them to a ring buffer without the serial
 * lock. Whoever holds the lock replays them into the history before acquiring anything from the master. */
#ifndef SWEMU_CHECK_RACE_MASTER_H
#define SWEMU_CHECK_RACE_MASTER_H

#include "check/race/race.h"
#include "engine/events.h"

#include <stdatomic.h>

enum master_act {
    MASTER_READS,
    MASTER_WRITES,
    MASTER_POLLS,
    MASTER_ALLOCATES,
};

struct master_entry {
    const char *address;
    size_t bytes;
    site_t site;
    enum master_act act;
    unsigned flags; /* enum swemu_access_flags */
};

enum {
    MASTER_LOG_ENTRIES = 1 << 16,
};

struct master_log {
    struct group_state *state;
    atomic_size_t written;
    atomic_size_t read;
    size_t scanned;           /* the entries before this one are in `stores` */
    struct shadow_map stores; /* 1 for each byte that an entry not yet replayed writes */
    bool has_waited;          /* since the last spawn */
    bool has_filled;          /* likewise */
    atomic_bool is_checked;   /* the code that made the last spawn */
    atomic_bool is_overtaken; /* another thread runs its cores */
    struct master_entry entries[MASTER_LOG_ENTRIES];
};

void master_log_start(struct master_log *log, struct group_state *state);

/* Call it on the master, with or without the serial lock. */
void master_log_add(struct master_log *log, struct master_entry entry);

/* A thread that is not a core has allocated the block. `log` is NULL if it has no group. */
void master_allocated(struct master_log *log, const char *block, size_t bytes);

/* Whether a master has logged a store since the cores were last idle. */
extern atomic_bool master_has_stored;

/* Replays the new entries of the master that drives the log's group. The caller must hold the serial lock. */
void master_catch_up(struct master_log *log);

void master_scan_logs(const char *address, size_t bytes);

/* Catches up with each master that has written to these bytes. The other entries wait for the join, so that
 * their place in the history does not depend on the master's speed. */
static inline void master_catch_up_on(const char *address, size_t bytes)
{
    if (atomic_load_explicit(&master_has_stored, memory_order_acquire)) {
        master_scan_logs(address, bytes);
    }
}

/* The handlers of the events `master_absent` and `order_lost`. */
bool master_is_overtaken(struct group *leader, enum absence absence);
void master_order_lost(void);

/* Sets swemu_check_watch. Call it on the group's master whenever its cores start or stop. */
void master_watch(const struct group_state *state);

#endif

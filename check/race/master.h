/* The master's accesses while a kernel runs. The master appends them to a ring buffer without the serial
 * lock. Whoever holds the lock replays them into the history before acquiring anything from the master. */
#ifndef SWEMU_CHECK_RACE_MASTER_H
#define SWEMU_CHECK_RACE_MASTER_H

#include "check/race/race.h"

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
    bool has_waited; /* since the last spawn */
    struct master_entry entries[MASTER_LOG_ENTRIES];
};

/* Call it on the master, with or without the serial lock. */
void master_log_add(struct master_log *log, struct master_entry entry);

/* Replays the new entries. The caller must hold the serial lock. */
void master_catch_up(struct master_log *log);

/* Sets swemu_check_watch. Call it on the group's master whenever its cores start or stop. */
void master_watch(const struct group_state *state);

#endif

/* The master's view of its group: which cores it may use, and what it has started on them. Only that master
 * may use it. */
#ifndef SWEMU_MASTER_SPAWN_STATE_H
#define SWEMU_MASTER_SPAWN_STATE_H

#include "engine/group.h"

struct spawn_state {
    struct group *group;
    bool is_spawned;  /* and not yet joined */
    bool is_resident; /* between athread_enter64 and athread_leave64 */
    uint64_t usable;
    uint64_t selected;             /* by athread_set_num_threads */
    uint64_t created;              /* by athread_create, and not yet waited for */
    int8_t core_of_id[CHIP_CORES]; /* of created threads, also once they are idle; -1 for none */
    site_t spawn_site;
    site_t halt_site;
    int64_t trying_since; /* for idle_turn, while the master tries to join */
    atomic_long next_task;
};

/* The chip's module defines this, for a master that has not called athread_init. It stops the program, or
 * does what athread_init would have done. */
void spawn_state_missing(const char *call, site_t site);

/* The module defines this too. It runs after every join. */
void spawn_state_joined(void);

/* The calling master's. `call` names the caller. */
struct spawn_state *spawn_state_require(const char *call, site_t site);

/* NULL before athread_init. */
struct spawn_state *spawn_state_if_any(void);

/* The cores that bsub -cgsp gives each group. */
uint64_t spawn_state_granted(void);

struct spawn_state *spawn_state_of(const struct group *group);

/* For a group that has a new master. */
void spawn_state_reset(struct group *group);

void spawn_state_halt(site_t site);

/* These stop the program if a core is still to be joined, or none is. */
void spawn_state_start(struct spawn_state *spawn_state, const struct launch *launch, const char *call,
                       site_t site);
void spawn_state_join(struct spawn_state *spawn_state, uint64_t cores, const char *call, site_t site);
bool spawn_state_try_join(struct spawn_state *spawn_state, uint64_t cores, const char *call, site_t site);

/* Starts the kernel on the selected cores. */
void spawn_state_spawn(void *kernel, void *argument, const char *call, site_t site);

#endif

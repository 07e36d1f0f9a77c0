/* The master's view of its group: which cores it may use, and what it has started on them. Only that master
 * may use it. */
#ifndef SWEMU_MASTER_ROSTER_H
#define SWEMU_MASTER_ROSTER_H

#include "engine/group.h"

struct roster {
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

/* The calling master's; it stops the program if that has not called athread_init. `call` names the caller. */
struct roster *roster_require(const char *call, site_t site);

/* NULL before athread_init. */
struct roster *roster_if_any(void);

/* The cores that bsub -cgsp gives each group. */
uint64_t roster_granted(void);

void roster_init(site_t site);
void roster_halt(site_t site);

/* These stop the program if a core is still to be joined, or none is. */
void roster_start(struct roster *roster, const struct launch *launch, const char *call, site_t site);
void roster_join(struct roster *roster, uint64_t cores, const char *call, site_t site);
bool roster_try_join(struct roster *roster, uint64_t cores, const char *call, site_t site);

/* Starts the kernel on the selected cores. */
void roster_spawn(void *kernel, void *argument, const char *call, site_t site);

#endif

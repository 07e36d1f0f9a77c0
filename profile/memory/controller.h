/* The memory controller that a group's cores share, modelled as a first-come, first-served queue. Requests
 * are served in the order of the calls, so the calling core must be the earliest of those that can run. */
#ifndef SWEMU_PROFILE_MEMORY_CONTROLLER_H
#define SWEMU_PROFILE_MEMORY_CONTROLLER_H

#include "chip/costs.h"
#include "dma/transfer.h"

#include <sys/param.h>

struct controller {
    ticks_t free_for_transfers;
    ticks_t free_for_direct;
    ticks_t load_ticks, store_ticks, miss_ticks, write_back_ticks; /* its time for one direct access */
};

void controller_init(struct controller *controller);

/* The controller's time for a transfer. */
struct service {
    ticks_t ticks;
    ticks_t aligned_ticks; /* for advice: if every block began on a line */
    ticks_t bulk_ticks;    /* for advice: if it moved only whole lines */
    uint64_t blocks;
};

struct service memory_service(const struct transfer *transfer);

/* Returns when the reply arrives. `port_free` is when the issuing core's path to memory is next free. */
ticks_t memory_transfer(struct controller *controller, const struct transfer *transfer, ticks_t service_ticks,
                        ticks_t now, ticks_t *port_free);

struct direct_accesses {
    uint64_t loads, stores;       /* that go straight to memory */
    uint64_t misses, write_backs; /* of the lines of a data cache */
};

/* How long direct accesses take with nothing else in the way. */
static inline ticks_t memory_latency(uint64_t loads, uint64_t stores)
{
    return loads * this_chip->costs->load_latency_ticks + stores * this_chip->costs->store_latency_ticks;
}

/* Returns how long a core stalls for these accesses, which are spread over `compute_ticks` of other work.
 * They overtake the transfers that are waiting, and delay later ones. */
static inline ticks_t memory_direct(struct controller *controller, struct direct_accesses accesses,
                                    ticks_t now, ticks_t compute_ticks)
{
    ticks_t service_ticks =
        accesses.loads * controller->load_ticks + accesses.stores * controller->store_ticks +
        accesses.misses * controller->miss_ticks + accesses.write_backs * controller->write_back_ticks;
    controller->free_for_direct = MAX(now, controller->free_for_direct) + service_ticks;
    controller->free_for_transfers = MAX(now, controller->free_for_transfers) + service_ticks;
    ticks_t unhindered =
        now + compute_ticks + memory_latency(accesses.loads + accesses.misses, accesses.stores);
    return MAX(unhindered, controller->free_for_direct) - now - compute_ticks;
}

/* Likewise for an atomic operation. */
static inline ticks_t memory_atomic(struct controller *controller, ticks_t now)
{
    memory_direct(controller, (struct direct_accesses){.loads = 1, .stores = 1}, now, 0);
    return controller->free_for_direct - now + memory_latency(1, 0);
}

#endif

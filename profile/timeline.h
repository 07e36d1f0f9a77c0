/* What each core did during one call, in bounded memory. A core's first spans are exact; later ones grow as
 * long as they must for the whole call to fit, and each says how its time was divided. */
#ifndef SWEMU_PROFILE_TIMELINE_H
#define SWEMU_PROFILE_TIMELINE_H

#include "abi/profile_record.h"
#include "chip/chip.h"
#include "chip/sw26010_costs.h"
#include "engine/host/site.h"

/* It begins where the one before ends. */
struct span {
    ticks_t spent[STATE_COUNT];
    site_t site; /* of an exact wait */
};

struct flight {
    ticks_t issued;
    ticks_t done;
    site_t site;
    uint32_t bytes;
    bool writes;
};

struct lane {
    unsigned span_count;
    ticks_t coarse_ticks;       /* the length at which a coarse span is full */
    ticks_t spent[STATE_COUNT]; /* in all its spans */
    uint64_t transfer_count;
    struct span spans[EXACT_SPANS + COARSE_SPANS];
    struct flight flights[LISTED_TRANSFERS];
};

struct timeline {
    int group;
    uint64_t call; /* of its kernel, from 0 */
    uint64_t cores;
    ticks_t start; /* of the cores */
    ticks_t length;
    struct lane lanes[CHIP_CORES];
};

void lane_clear(struct lane *lane);

/* Brings the lane up to what its core has spent in the call. Returns how long the core may run before it
 * calls again. */
ticks_t lane_extend(struct lane *lane, const ticks_t spent[STATE_COUNT], site_t site);

void lane_add_flight(struct lane *lane, struct flight flight);

#endif

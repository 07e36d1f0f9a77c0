/* What each core did during one call: a track for each core, made of spans. A track has a fixed size. Its
 * first spans are exact. When the later, coarse ones fill it, neighbours are merged in pairs, and each says
 * only how its time was divided among the states. */
#ifndef SWEMU_PROFILE_CORE_TIMELINE_H
#define SWEMU_PROFILE_CORE_TIMELINE_H

#include "abi/profile_record.h"
#include "chip/costs.h"
#include "engine/host/site.h"

/* A span begins where the one before it ends. */
struct track_span {
    ticks_t spent[STATE_COUNT];
    site_t site; /* where the core waited; NULL in a coarse span */
};

struct track_transfer {
    ticks_t issued;
    ticks_t done;
    site_t site;
    uint32_t bytes;
    bool writes;
};

struct track {
    unsigned span_count;
    ticks_t coarse_ticks;       /* the length at which a coarse span is full */
    ticks_t spent[STATE_COUNT]; /* in all its spans */
    uint64_t transfer_count;
    struct track_span spans[EXACT_SPANS + COARSE_SPANS];
    struct track_transfer transfers[LISTED_TRANSFERS];
};

struct timeline {
    int group;
    uint64_t call; /* of its kernel, from 0 */
    uint64_t cores;
    ticks_t start; /* of the cores */
    ticks_t length;
    struct track tracks[CHIP_CORES];
};

void track_clear(struct track *track);

/* Brings the track up to what its core has spent in the call. Returns how long the core may run before it
 * calls again. */
ticks_t track_extend(struct track *track, const ticks_t spent[STATE_COUNT], site_t site);

void track_add_transfer(struct track *track, struct track_transfer transfer);

#endif

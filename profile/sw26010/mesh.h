/* Times the SW26010's register messages: when each arrives, and how long its sender and receiver wait. These
 * are the commonest events, so for speed they charge the meter to the clock only if the core must wait. */
#ifndef SWEMU_PROFILE_SW26010_MESH_H
#define SWEMU_PROFILE_SW26010_MESH_H

#include "abi/hooks.h"
#include "profile/core/clock.h"

/* On a core, before each kernel. */
void mesh_time_begin(struct core *core);

void mesh_time_offer(struct core *core, site_t site);
void mesh_time_put(struct core *core, enum swemu_direction direction, uint64_t receivers, site_t site);
void mesh_time_get(struct core *core, enum swemu_direction direction, site_t site);

#endif

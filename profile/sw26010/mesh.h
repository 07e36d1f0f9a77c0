/* When register messages arrive, and how long their senders and receivers wait. These are events of
 * engine/events.h, and the commonest, so they leave compute on the meter unless the core must wait. */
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

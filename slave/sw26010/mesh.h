/* The SW26010's register mesh, which implements slave/module.h. A put only appends to the sending core's
 * outbox. That is delivered when it is full, when the destination changes, and at module_flush. */
#ifndef SWEMU_SLAVE_SW26010_MESH_H
#define SWEMU_SLAVE_SW26010_MESH_H

#include "slave/module.h"

/* The queues' status, as control registers give it. */
bool mesh_is_empty(enum swemu_direction direction);
bool mesh_is_full(site_t site);

#endif

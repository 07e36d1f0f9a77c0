/* Register messages. A put only adds to the core's outbox, which goes out when it is full or the destination
 * changes, and before the core does anything that another could notice: so everything in slave/ that waits or
 * signals calls mesh_flush first. */
#ifndef SWEMU_SLAVE_SW26010_MESH_H
#define SWEMU_SLAVE_SW26010_MESH_H

#include "abi/hooks.h"
#include "engine/core.h"

/* On the master, and then on each core. */
void mesh_prepare(struct group *group);
void mesh_adopt(void);

/* Blocks while too many of the core's earlier messages are unread. */
void mesh_send_all(site_t site);

static inline bool port_has_unsent(const struct swemu_out_port *port)
{
    return __atomic_load_n(&port->next, __ATOMIC_RELAXED) != __atomic_load_n(&port->unsent, __ATOMIC_RELAXED);
}

static inline bool mesh_has_unsent(void)
{
    return port_has_unsent(&swemu_ports.out[SWEMU_ROW]) || port_has_unsent(&swemu_ports.out[SWEMU_COLUMN]);
}

static inline void mesh_flush(site_t site)
{
    if (mesh_has_unsent()) {
        mesh_send_all(site);
    }
}

/* After a kernel has been abandoned, perhaps in a get: empties the outbox without sending it. */
void mesh_discard(void);

/* On the watchdog: sends the outbox of a core that has left it for long. */
void mesh_serve(struct core *core);

/* The queues' status, as control registers give it. */
bool mesh_is_empty(enum swemu_direction direction);
bool mesh_is_full(site_t site);

#endif

/* Register messages. A put only adds to the core's outbox, which goes out when it is full, and before the
 * core does anything that another could notice: so everything in slave/ that waits or signals calls
 * mesh_flush first. */
#ifndef SWEMU_SLAVE_MESH_H
#define SWEMU_SLAVE_MESH_H

#include "engine/core.h"
#include "engine/hooks.h"

enum {
    MESH_OUTBOX_MESSAGES = 64
};

extern _Thread_local struct swemu_message mesh_outbox[MESH_OUTBOX_MESSAGES];

/* On the master, and then on each core. */
void mesh_prepare(struct group *group);
void mesh_adopt(void);

/* Blocks while a receiver's queue is full. */
void mesh_send_all(site_t site);

static inline void mesh_flush(site_t site)
{
    if (swemu_ports.out_next != mesh_outbox) {
        mesh_send_all(site);
    }
}

/* Empties the running core's outbox without sending it. */
void mesh_discard(void);

/* On the watchdog: sends what it can of a core's outbox. */
void mesh_serve(struct core *core);

/* The queues' status, as control registers give it. */
bool mesh_is_empty(enum swemu_direction direction, site_t site);
bool mesh_is_full(site_t site);

#endif

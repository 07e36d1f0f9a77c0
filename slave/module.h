/* What the common slave code needs from the chip's module, which is the folder slave/CHIP/ that an archive
 * links. A module also defines this_chip, and the calls and instructions that only its chip has. */
#ifndef SWEMU_SLAVE_MODULE_H
#define SWEMU_SLAVE_MODULE_H

#include "abi/hooks.h"
#include "engine/core.h"

/* Once for each group, on its master; and then once on each core, before its first kernel. */
void module_prepare(struct group *group);
void module_init_core(void);

/* Delivers the running core's buffered messages. It blocks while too many of its earlier ones are unread. */
void module_send_all(site_t site);

/* After a kernel has been abandoned, perhaps in a get: drops the buffered messages. */
void module_discard(void);

/* On the watchdog: delivers the messages that a core has left buffered for long. */
void module_serve(struct core *core);

static inline bool port_has_unsent(const struct swemu_out_port *port)
{
    return __atomic_load_n(&port->next, __ATOMIC_RELAXED) != __atomic_load_n(&port->unsent, __ATOMIC_RELAXED);
}

/* A module that buffers no messages leaves swemu_ports at zero. */
static inline bool module_has_unsent(void)
{
    return port_has_unsent(&swemu_ports.out[SWEMU_ROW]) || port_has_unsent(&swemu_ports.out[SWEMU_COLUMN]);
}

/* Call it before the core waits, or does anything that another core could notice. */
static inline void module_flush(site_t site)
{
    if (module_has_unsent()) {
        module_send_all(site);
    }
}

#endif

/* Runs a master's handler for a slave's signal. It runs at once, on the sender's stack and one at a time,
 * since the master's own thread may be busy running cores. Call the handler between these two. */
#ifndef SWEMU_MASTER_HANDLER_H
#define SWEMU_MASTER_HANDLER_H

#include "engine/core.h"

/* Returns the sender, which is the running core. */
struct core *handler_enter(site_t site);
void handler_leave(struct core *sender);

#endif

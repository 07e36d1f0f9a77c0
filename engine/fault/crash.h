/* Turns a signal that the program's own code caused into a fault with a line and a backtrace. A master's
 * signal goes to the program's handler instead, if it has one. */
#ifndef SWEMU_ENGINE_FAULT_CRASH_H
#define SWEMU_ENGINE_FAULT_CRASH_H

#include "abi/finding.h"
#include "engine/host/site.h"

/* Before main: takes the signals that nobody handles, and leaves the program free to replace it. */
void crash_handlers_install_early(void);

/* Before the first core exists: takes them all. */
void crash_handlers_install(void);

/* In the handler: adds the backtrace from `site` to a fault that has been begun, and ends it. */
_Noreturn void crash_end(struct finding *finding, site_t site);

#endif

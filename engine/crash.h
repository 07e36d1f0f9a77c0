/* Turns a signal that the program's own code caused into a fault with a line and a backtrace. A master's
 * signal goes to the program's handler instead, if it has one. */
#ifndef SWEMU_ENGINE_CRASH_H
#define SWEMU_ENGINE_CRASH_H

void crash_handlers_install(void);

#endif

/* The watchdog is a background thread that wakes every few milliseconds. If a core runs for long without
 * switching, it gives the core's run queue to another worker, and completes the core's transfers and
 * messages. It also reports faults, deadlocks and timeouts. With no kernel started, it sleeps. */
#ifndef SWEMU_ENGINE_DEADLOCK_WATCHDOG_H
#define SWEMU_ENGINE_DEADLOCK_WATCHDOG_H

/* Harmless if it runs already. */
void watchdog_start(void);

/* Has it print what every core is doing. Safe in a signal handler. */
void watchdog_ask_status(void);

#endif

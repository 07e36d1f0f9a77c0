/* The engine's background thread. It keeps a stalled core from holding up the others or its own transfers,
 * and reports faults, deadlocks and timeouts. With no kernel started, it sleeps. */
#ifndef SWEMU_ENGINE_DEADLOCK_WATCHDOG_H
#define SWEMU_ENGINE_DEADLOCK_WATCHDOG_H

/* Harmless if it runs already. */
void watchdog_start(void);

/* Has it print what every core is doing. Safe in a signal handler. */
void watchdog_ask_status(void);

#endif

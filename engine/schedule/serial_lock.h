/* The serial lock: a global lock, like QEMU's big lock, that lets only one core or one master's event run at
 * a time under swemu check and swemu profile. Without a listener, none of these functions does anything. */
#ifndef SWEMU_ENGINE_SCHEDULE_SERIAL_LOCK_H
#define SWEMU_ENGINE_SCHEDULE_SERIAL_LOCK_H

#include <stdbool.h>

/* The ticket lock underneath. Unlike serial_lock_acquire in events.h, it is not recursive. */
void ticket_lock(void);
void ticket_unlock(void);

/* Like serial_lock_acquire, but gives up after a while: the holder may be stuck in the user's code. */
bool serial_lock_try(void);

/* Marks the calling context as one that runs only while its thread holds the serial lock. */
void serial_lock_assume(void);

/* Whether the caller holds it. */
bool serial_lock_is_held(void);

/* Whether a thread is queueing for it. */
bool serial_lock_is_wanted(void);

/* Whether the holder should pass it on at this context switch. */
bool serial_lock_is_due(void);

#endif

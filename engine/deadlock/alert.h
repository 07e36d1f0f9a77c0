/* The futex word on which the idle watchdog sleeps. It has a header of its own, so that code which the
 * watchdog calls can also wake it. */
#ifndef SWEMU_ENGINE_DEADLOCK_ALERT_H
#define SWEMU_ENGINE_DEADLOCK_ALERT_H

#include "engine/host/lock.h"

extern atomic_uint watchdog_is_asleep;

/* Call it after starting cores or raising a fault. It costs one load while the watchdog is awake. */
static inline void watchdog_alert(void)
{
    sleeper_wake(&watchdog_is_asleep);
}

#endif

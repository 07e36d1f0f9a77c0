#include "engine/deadlock/alert.h"

atomic_uint watchdog_is_asleep;

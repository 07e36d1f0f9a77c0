/* Reports the mistakes that need no history: a master that follows a pointer into LDM, a spin on a flag that
 * is not volatile, a descriptor that is not all set, and a kernel that calls exit. */
#ifndef SWEMU_CHECK_MISUSE_H
#define SWEMU_CHECK_MISUSE_H

#include "check/base/access.h"

/* For the master's access to a core's slot. The master must not hold the serial lock. */
void misuse_check_master(const struct checked_access *access);

/* For a load with SWEMU_ACCESS_SPIN from main memory, on a core or on a master. */
void misuse_report_spin(const char *flag, site_t site);

#endif

/* Finds the bytes where an access would cause no report, for a window to cover. */
#ifndef SWEMU_CHECK_RACE_QUIET_H
#define SWEMU_CHECK_RACE_QUIET_H

#include "check/race/history.h"

/* Narrows the range, which holds the address, to such bytes. Returns how many states it had to look at. */
size_t quiet_narrow(const struct access_history *history, const struct shared_access *access,
                    const char *address, struct address_range *range);

#endif

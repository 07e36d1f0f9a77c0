/* Keeps an overrun from ending the program once it has been reported, so that later findings are not lost. A
 * store that could do harm goes to a small table instead, in which a load of the same address finds it. The
 * caller must hold the serial lock. */
#ifndef SWEMU_CHECK_SHADOW_DETOUR_H
#define SWEMU_CHECK_SHADOW_DETOUR_H

#include "check/base/access.h"

/* For an access of the running core that has left its object. Returns what to add to its address: 0 if it may
 * go ahead. A copy or a fill is too large for the table, and for it any other result means "leave it out". */
ptrdiff_t detour_for(const struct checked_access *access);

#endif

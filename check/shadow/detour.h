/* Keeps an overrun from ending the program once it has been reported, so that later findings are not lost. A
 * store that could do harm goes to a small table instead, in which a load of the same address finds it. The
 * caller must hold the serial lock. */
#ifndef SWEMU_CHECK_SHADOW_DETOUR_H
#define SWEMU_CHECK_SHADOW_DETOUR_H

#include "check/base/access.h"
#include "check/base/memory_block.h"

/* For an access of the running core that has left its object. Returns what to add to its address: 0 if it may
 * go ahead. A copy or a fill is too large for the table, and for it any other result means "leave it out". */
ptrdiff_t detour_for(const struct checked_access *access);

/* For a load outside its object: the LDM on that side of the object, around the load, in which no load needs
 * a detour. It is empty if the load is inside the object. */
struct ldm_object;
struct address_range detour_free_range(const struct checked_access *load, const struct ldm_object *object);

/* Widens the extent of the object that a transfer has overrun, over the bytes after it that belong to
 * nothing. */
void detour_widen(const struct checked_access *access, struct address_range *extent);

/* Keeps words that a transfer would have written outside its object, for loads to find. */
void detour_keep(const char *address, const char *source, size_t bytes);

/* What a transfer finds in a word outside its object. */
uint32_t detour_read(const char *address);

#endif

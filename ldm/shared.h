/* Shared LDM: the __thread_local_share variables, of which each set of sharing cores has one copy. The linker
 * gathers them in one section. If the process needs only one copy, that section is it. Otherwise the copies
 * are mapped among the low addresses that ldm_own translates, and the section only gives their first values.
 */
#ifndef SWEMU_LDM_SHARED_H
#define SWEMU_LDM_SHARED_H

#include "engine/core.h"

/* On the master, and then on each core. */
void shared_prepare(const struct group *group);
void shared_init_core(void);

/* Whether a host address lies in the running core's copy. */
bool ldm_is_shared(const volatile void *address);

/* The start of that copy. `bytes` receives its size. */
const char *shared_own_copy(size_t *bytes);

/* Where the running core's copy has what the pointer names, in the section, in any copy, or as a number from
 * SWEMU_SHARED_NUMBER; or NULL. `offset` receives its distance from the start, and `bytes` the size of a
 * copy. */
char *shared_own(const void *pointer, size_t *offset, size_t *bytes);

/* Stops the program if the address is in shared LDM that the job does not have. */
void shared_blame(const volatile void *address, site_t site);

#endif

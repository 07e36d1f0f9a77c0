/* The SW26010-Pro's wait on a reply word, for the calls in that chip's module. */
#ifndef SWEMU_SLAVE_SPIN_H
#define SWEMU_SLAVE_SPIN_H

#include "engine/core.h"

#include <stdbool.h>

/* Returns when the 32-bit word is at least `count`. */
void spin_until_count(const volatile void *reply, int64_t count, bool is_unsigned, site_t site);

#endif

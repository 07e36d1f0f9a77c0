/* The variables that are declared __uncached. Each object file lists its own in a section, for the checker.
 */
#ifndef SWEMU_ABI_UNCACHED_H
#define SWEMU_ABI_UNCACHED_H

#include <stddef.h>

/* The section's name, and the annotation that the keyword stands for. */
#define SWEMU_UNCACHED "swemu_uncached"

struct swemu_uncached {
    const char *address;
    size_t bytes;
};

#endif

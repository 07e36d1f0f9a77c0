/* The macros by which the host's compilers name their processor. The machine's compilers have none of them,
 * so portable code must not see them here. The C library's headers do need some: host_headers.cmake gives
 * them those. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_HOST_MACROS_H
#define SWEMU_COMPILER_DRIVER_COMPILE_HOST_MACROS_H

#include <glib.h>

/* Adds a -U flag for each. The user's own -D flags must come later. */
void host_macros_hide(GPtrArray *command);

#endif

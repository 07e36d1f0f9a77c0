/* Undefined names in functions that nothing calls. Public programs for the SW26010-Pro have such functions,
 * and link on the machine. So here they link with a warning. */
#ifndef SWEMU_COMPILER_DRIVER_LINK_UNREACHED_H
#define SWEMU_COMPILER_DRIVER_LINK_UNREACHED_H

#include <glib.h>
#include <stdbool.h>

/* For a link that has failed. If the program can reach none of its undefined names, this defines them in
 * `command`, and returns true. */
bool unreached_define(GPtrArray *command);

#endif

/* Makes the result of `ld -r` safe to link. On x86-64, GNU ld leaves in it an empty section with the name
 * that it uses itself for large common symbols, and a later link then gives all of those symbols one address.
 */
#ifndef SWEMU_COMPILER_DRIVER_LINK_PARTIAL_LINK_H
#define SWEMU_COMPILER_DRIVER_LINK_PARTIAL_LINK_H

#include <stdbool.h>

/* Changes the temporary file in place. */
bool partial_link_repair(const char *object);

#endif

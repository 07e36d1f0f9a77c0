/* Names what an access touches as the source does, from the expression that the compiler has passed to the
 * hook. abi/check_hooks.h describes its form. */
#ifndef SWEMU_CHECK_BASE_ELEMENT_H
#define SWEMU_CHECK_BASE_ELEMENT_H

#include "check/base/access.h"

enum {
    ELEMENT_NAME_BYTES = 140,
};

/* Writes "h[1][0]", or "p->r (byte 8 of cell)" for an access at `offset` in `object`. Returns false if the
 * access has no such name. */
bool element_name(const struct checked_access *access, const char *object, ptrdiff_t offset,
                  char text[ELEMENT_NAME_BYTES]);

#endif

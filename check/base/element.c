#include "check/base/element.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool element_name(const struct checked_access *access, const char *object, ptrdiff_t offset,
                  char text[ELEMENT_NAME_BYTES])
{
    const char *at = access->expression;
    if (at && strstr(at, "->")) {
        snprintf(text, ELEMENT_NAME_BYTES, "%s (byte %td of %s)", at, offset, object);
        return true;
    }
    if (!at || !access->base || !(access->flags & SWEMU_ACCESS_EXACT)) {
        return false;
    }
    ptrdiff_t rest = access->address - access->base;
    size_t used = 0;
    while (*at && used < ELEMENT_NAME_BYTES) {
        if (*at != '[' && *at != '+') {
            used += snprintf(text + used, ELEMENT_NAME_BYTES - used, "%c", *at++);
            continue;
        }
        char *end;
        ptrdiff_t bytes = strtol(at + 1, &end, 10);
        if (*at == '[') {
            ptrdiff_t index = rest / bytes - (rest % bytes < 0);
            used += snprintf(text + used, ELEMENT_NAME_BYTES - used, "[%td]", index);
            bytes *= index;
        }
        rest -= bytes;
        at = end + 1;
    }
    return !*at && rest == 0;
}

/* A place in the user's source code. */
#ifndef SWEMU_ABI_PLACE_H
#define SWEMU_ABI_PLACE_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

struct place {
    const char *file;     /* a whole path; NULL if the code has no debug information */
    const char *function; /* as the user wrote it, without the slave_ prefix; may be NULL */
    unsigned line;
};

static inline bool place_is_fortran(struct place place)
{
    static const char *const suffixes[] = {".f", ".for", ".ftn", ".fpp", ".f90", ".f95", ".f03", ".f08"};
    const char *suffix = place.file ? strrchr(place.file, '.') : NULL;
    for (size_t i = 0; suffix && i < sizeof suffixes / sizeof *suffixes; i++) {
        if (strcasecmp(suffix, suffixes[i]) == 0) {
            return true;
        }
    }
    return false;
}

#endif

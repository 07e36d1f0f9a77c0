/* A place in the user's source code. */
#ifndef SWEMU_ABI_PLACE_H
#define SWEMU_ABI_PLACE_H

struct place {
    const char *file;     /* a whole path; NULL if the code has no debug information */
    const char *function; /* as the user wrote it, without the slave_ prefix; may be NULL */
    unsigned line;
};

#endif

/* Source lines and symbol names of the running program. A site is the return address of a call from the
 * user's code: it costs nothing to keep, and is looked up only when a message needs it. */
#ifndef SWEMU_ENGINE_HOST_SITE_H
#define SWEMU_ENGINE_HOST_SITE_H

#include <stdbool.h>
#include <stddef.h>

typedef const void *site_t;

#define CALLER_SITE() ((site_t)__builtin_return_address(0))

struct place {
    const char *file;     /* a whole path; NULL if the code has no debug information */
    const char *function; /* as the user wrote it, without the slave_ prefix; may be NULL */
    unsigned line;
};

/* Slow at first, since it starts addr2line. The strings last as long as the process. */
struct place site_place(site_t site);

/* The same, followed by the places at which its function was inlined. Returns their number, at least 1. */
int site_places(site_t site, const struct place **places);

/* A slave function's name as the user wrote it. */
const char *without_prefix(const char *name);

/* Whether the place is in the runtime's own source. */
bool place_is_runtime(struct place place);

struct symbol {
    const char *name;
    const char *address;
    size_t bytes;
};

/* The program's global or static variable or function that holds the address. Quick after the first call. */
bool symbol_at(const void *address, struct symbol *symbol);

#endif

/* C++'s mangled symbols, as a report should name them. */
#ifndef SWEMU_ENGINE_HOST_DEMANGLE_H
#define SWEMU_ENGINE_HOST_DEMANGLE_H

enum {
    DEMANGLED_BYTES = 256
};

/* Writes the name in `text` and returns that: with its scopes and template arguments, but without the slave_
 * prefix, a function's result and parameters, and a body's suffix. Any other symbol is returned as it is. */
const char *demangled(const char *symbol, char text[DEMANGLED_BYTES]);

#endif

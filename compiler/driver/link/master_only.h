/* Slave calls of functions that only the master has. Programs for the SW26010-Pro compile whole libraries for
 * both sides, with such calls in parts that no kernel reaches, and the machine's linker accepts them. So here
 * they link with a warning, and a call stops the program. */
#ifndef SWEMU_COMPILER_DRIVER_LINK_MASTER_ONLY_H
#define SWEMU_COMPILER_DRIVER_LINK_MASTER_ONLY_H

#include "compiler/driver/link/link_symbols.h"

/* `unbound` holds each struct link_symbol that nothing else will define. */
void master_only_add_stubs(const struct link_symbols *symbols, const GPtrArray *unbound, GPtrArray *command);

#endif

/* Joins the C++ names of the two sides. The machine's compiler puts the prefix on a function's identifier,
 * inside the mangled name, so the master's slave_f<int> is the slave's f<int>. Ours puts it before the whole
 * symbol, and the link makes the one an alias of the other. */
#ifndef SWEMU_COMPILER_DRIVER_LINK_CXX_NAMES_H
#define SWEMU_COMPILER_DRIVER_LINK_CXX_NAMES_H

#include "compiler/driver/link/link_symbols.h"

/* `unbound` holds each struct link_symbol that nothing defines yet, and loses those that get an alias. */
void cxx_names_add_aliases(const struct link_symbols *symbols, GPtrArray *unbound, GPtrArray *command);

#endif

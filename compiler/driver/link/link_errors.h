/* Rewrites the linker's messages about undefined symbols in terms of master and slave code. `symbols` is the
 * table of the link that failed, which tells what each side defines. */
#ifndef SWEMU_COMPILER_DRIVER_LINK_LINK_ERRORS_H
#define SWEMU_COMPILER_DRIVER_LINK_LINK_ERRORS_H

#include "compiler/driver/link/link_symbols.h"

/* Gives one error for each undefined name, and prints the other lines as they are. */
void link_errors_report(const struct link_symbols *symbols, const char *messages);

#endif

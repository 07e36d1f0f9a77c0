/* The support code that the driver adds to a link: stubs from slave_ names to the host's libraries, a version
 * script that hides names which clash with the C library's, the MPI wrappers and the runtime. Every input
 * must be in `symbols` by then. */
#ifndef SWEMU_COMPILER_DRIVER_LINK_SUPPORT_H
#define SWEMU_COMPILER_DRIVER_LINK_SUPPORT_H

#include "compiler/driver/command/request.h"
#include "compiler/driver/link/link_symbols.h"

/* Adds the support code, and then the runtime, to a link command that already holds the user's inputs. */
bool link_support_add(const struct request *request, const struct link_symbols *symbols, GPtrArray *command);

#define RUNTIME_ARCHIVE "libathread.a"

#endif

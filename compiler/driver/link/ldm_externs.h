/* Lets a plain `extern` name another file's LDM variable, as on the machine. The linker refuses to bind it to
 * a thread-local symbol, so a copy of the object asks for the variable's offset instead, under another name.
 */
#ifndef SWEMU_COMPILER_DRIVER_LINK_LDM_EXTERNS_H
#define SWEMU_COMPILER_DRIVER_LINK_LDM_EXTERNS_H

#include "compiler/driver/link/link_symbols.h"

/* The object or archive itself if it has no such extern, or else a changed copy. NULL after an error. */
const char *ldm_externs_rename(const struct link_symbols *symbols, const char *path);

/* Appends the commands of a linker script that define the offsets. */
void ldm_externs_define(const struct link_symbols *symbols, GString *script);

#endif

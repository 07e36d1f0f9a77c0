/* Files that clang must not read as they are: a program's private copy of a vendor header, for which it gets
 * ours, a file that includes a system header by its path on the machine, and one with odd whitespace. They
 * are known by their contents, since many programs have a slave.h or a dma.h that is truly their own. */
#ifndef SWEMU_COMPILER_DRIVER_SUBSTITUTES_H
#define SWEMU_COMPILER_DRIVER_SUBSTITUTES_H

#include <glib.h>

/* Looks at `source`, and at each file that a line marker of `preprocessed` enters, unless it is in the set
 * `seen`. Adds it to the set, and to `flags` whatever makes clang read a substitute under the same name. */
void substitutes_find(const char *source, const GString *preprocessed, GHashTable *seen, GPtrArray *flags);

#endif

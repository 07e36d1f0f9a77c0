/* Files that clang must not read as they are: a program's private copy of a vendor header, for which it gets
 * ours, a file that includes a system header by its path on the machine, and one with odd whitespace. They
 * are known by their contents, since many programs have a slave.h or a dma.h that is truly their own. */
#ifndef SWEMU_COMPILER_DRIVER_SUBSTITUTES_H
#define SWEMU_COMPILER_DRIVER_SUBSTITUTES_H

#include <glib.h>

/* Looks at `source`, and at each file that a line marker of `preprocessed` enters, unless it is in the set
 * `seen`. Adds it to the set, and to `flags` whatever makes clang read a substitute under the same name. */
void substitutes_find(const char *source, const GString *preprocessed, GHashTable *seen, GPtrArray *flags);

/* GCC cannot read one file under the name of another. If the source includes a header by its path on the
 * machine, this returns a mended copy, and puts the source's folder first on the command's path, with `flag`.
 * Otherwise it returns `source`. */
const char *substitutes_gnu_source(const char *source, const char *flag, GPtrArray *command);

/* Names the source in place of that copy, in the make rule in the file `rule`, which may be NULL. */
void substitutes_restore_rule(const char *rule, const char *copy, const char *source);

#endif

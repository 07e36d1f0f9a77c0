/* Which variables of an OpenACC directive the slaves have copies of, and never copy back. On the master, such
 * a variable must get its old value again when the region ends. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_OPENACC_CLAUSES_H
#define SWEMU_COMPILER_DRIVER_COMPILE_OPENACC_CLAUSES_H

#include <glib.h>
#include <stdbool.h>

#define OPENACC_PRIVATE_CLAUSES "local|private|firstprivate"
#define OPENACC_INPUT_CLAUSES "copyin|packin|swapin"

/* Whether `name` is listed in a clause whose own name matches the regular expression `clauses`. */
bool openacc_lists(const char *directive, const char *clauses, const char *name);

/* The variables whose changes are lost at the end of the region. */
GPtrArray *openacc_discarded(const char *directive);

#endif

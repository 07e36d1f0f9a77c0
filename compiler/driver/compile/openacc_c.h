/* Rewrites each OpenACC region of C or C++ to save the variables whose changes the machine would discard, and
 * to restore them at its end. Line numbers do not change. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_OPENACC_C_H
#define SWEMU_COMPILER_DRIVER_COMPILE_OPENACC_C_H

#include "compiler/driver/compile/source.h"

/* Rewrites preprocessed text in place. A use that cannot be undone becomes a static assertion that fails. */
void openacc_c_rewrite(const struct source *source, GString *text);

#endif

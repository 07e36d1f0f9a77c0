/* Makes each OpenACC region of C or C++ save the variables whose changes the machine would discard, and
 * restore them at its end. Every line stays on its line. */
#ifndef SWEMU_COMPILER_DRIVER_OPENACC_C_H
#define SWEMU_COMPILER_DRIVER_OPENACC_C_H

#include "compiler/driver/source.h"

/* Rewrites preprocessed text in place. A use that cannot be undone becomes a static assertion that fails. */
void openacc_c_rewrite(const struct source *source, GString *text);

#endif

/* Sunway OpenACC's directives only distribute loops and data, so the OpenACC compilers here ignore them and
 * build the source for the master. The user must be told, both now and by swemu check and swemu profile. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_OPENACC_H
#define SWEMU_COMPILER_DRIVER_COMPILE_OPENACC_H

#include "compiler/driver/compile/source.h"

/* Returns the source's object; if the source has directives, with code that tells the runtime so. Returns
 * NULL after an error. */
GBytes *openacc_mark(const struct source *source, GBytes *object);

#endif

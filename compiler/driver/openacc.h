/* Sunway OpenACC's directives only place loops and data, so its compilers here build the source for the
 * master and pass over them. The user must be told, both now and by swemu check and swemu profile. */
#ifndef SWEMU_COMPILER_DRIVER_OPENACC_H
#define SWEMU_COMPILER_DRIVER_OPENACC_H

#include "compiler/driver/source.h"

/* Returns the source's object; if the source has directives, with code that tells the runtime so. Returns
 * NULL after an error. */
GBytes *openacc_mark(const struct source *source, GBytes *object);

#endif

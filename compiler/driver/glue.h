/* What the driver makes at link time, to join a program's objects to the runtime and the host's libraries.
 * The survey must have seen every input by then. */
#ifndef SWEMU_COMPILER_DRIVER_GLUE_H
#define SWEMU_COMPILER_DRIVER_GLUE_H

#include "compiler/driver/request.h"
#include "compiler/driver/survey.h"

/* Adds the glue, and then the runtime, to a link command that already holds the user's inputs. */
bool glue_add(const struct request *request, const struct survey *survey, GPtrArray *command);

#define GLUE_RUNTIME "libathread.a"

#endif

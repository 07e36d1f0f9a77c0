/* Sources that the driver writes at link time, and compiles as it would a user's. */
#ifndef SWEMU_COMPILER_DRIVER_LINK_GENERATED_H
#define SWEMU_COMPILER_DRIVER_LINK_GENERATED_H

#include "compiler/driver/command/request.h"

/* Compiles `text` for the request's target, with none of its flags, and adds the object to a link command. */
bool generated_compile(const struct request *request, enum input_kind kind, enum side side, const char *text,
                       GPtrArray *command);

#endif

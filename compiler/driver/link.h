/* Linking: of a program, or under -r of several objects into one. A link that fails has already said why. */
#ifndef SWEMU_COMPILER_DRIVER_LINK_H
#define SWEMU_COMPILER_DRIVER_LINK_H

#include "compiler/driver/request.h"

/* Compiles the sources among the inputs first. */
bool link_inputs(const struct request *request);

#endif

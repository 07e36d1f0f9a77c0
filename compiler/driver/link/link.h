/* Links a program, or under -r joins several objects into one. A link that fails has already printed its
 * error. */
#ifndef SWEMU_COMPILER_DRIVER_LINK_LINK_H
#define SWEMU_COMPILER_DRIVER_LINK_LINK_H

#include "compiler/driver/command/request.h"

/* Compiles the sources among the inputs first. */
bool link_inputs(struct request *request);

/* Sets the request's chip from the objects and archives among its inputs, if they tell. */
bool link_guess_chip(struct request *request);

#endif

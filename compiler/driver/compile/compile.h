/* Compiles one source file: chooses the compiler, and retries or falls back to GCC where clang refuses. The
 * result comes back as bytes, and the caller writes it. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_COMPILE_H
#define SWEMU_COMPILER_DRIVER_COMPILE_COMPILE_H

#include "compiler/driver/command/request.h"

/* Returns the object, or under GOAL_PREPROCESS the text; NULL after an error. */
GBytes *compile_source(const struct request *request, const struct input *input, enum side side);

#endif

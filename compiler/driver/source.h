/* One source file of a request, on its way through the compilers. The result comes back as bytes, and the
 * caller writes it. */
#ifndef SWEMU_COMPILER_DRIVER_SOURCE_H
#define SWEMU_COMPILER_DRIVER_SOURCE_H

#include "compiler/driver/request.h"

struct source {
    const struct request *request;
    enum input_kind kind;
    const char *file; /* unit.path, or our copy of standard input */
    struct unit unit;
};

/* Returns the object, or under GOAL_PREPROCESS the text; NULL after an error. */
GBytes *source_compile(const struct request *request, const struct input *input, enum side side);

#endif

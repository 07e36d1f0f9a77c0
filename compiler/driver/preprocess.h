/* clang -E, for C, C++ and assembly. The caller decides whether the user sees its messages. */
#ifndef SWEMU_COMPILER_DRIVER_PREPROCESS_H
#define SWEMU_COMPILER_DRIVER_PREPROCESS_H

#include "compiler/driver/source.h"

/* It prints nothing, since the caller may yet turn to gcc. On success the rule of -MD has been written. */
struct outcome preprocess(const struct source *source);

#endif

/* Runs clang -E on C, C++ or assembly, with the file overrides that the source needs. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_PREPROCESS_H
#define SWEMU_COMPILER_DRIVER_COMPILE_PREPROCESS_H

#include "compiler/driver/compile/source.h"

/* It prints nothing, since the caller may yet turn to gcc. On success the rule of -MD has been written. */
struct outcome preprocess(const struct source *source);

#endif

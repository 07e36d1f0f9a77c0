/* The flags that make clang compile the vendor's dialects of C and C++. Code that sw5cc accepts must give at
 * most a warning. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_DIALECT_H
#define SWEMU_COMPILER_DRIVER_COMPILE_DIALECT_H

#include "compiler/driver/command/request.h"

/* The -std= flag. */
const char *dialect_standard(const struct request *request, enum language language);

/* Language, target and warning flags, ours and then the user's. */
void dialect_add_flags(const struct request *request, enum language language, GPtrArray *command);

/* Adjusts those flags to the preprocessed text that they are to compile. */
void dialect_adjust_to_text(const struct chip *chip, const char *text, GPtrArray *flags);

/* Macros and include folders, ours and the user's. gcc takes them too. */
void dialect_add_preprocessor_flags(const struct request *request, enum side side, GPtrArray *command);

/* Only the macros that we define or hide. */
void dialect_add_macros(const struct request *request, enum side side, GPtrArray *command);

#endif

/* Files of arguments, named as @file. Their words are quoted as for a shell, and nothing in them is expanded.
 */
#ifndef SWEMU_COMPILER_DRIVER_COMMAND_RESPONSE_FILES_H
#define SWEMU_COMPILER_DRIVER_COMMAND_RESPONSE_FILES_H

#include <glib.h>
#include <stdbool.h>

/* Replaces each @file that exists by the words in it, which may name more. */
bool response_files_expand(GPtrArray *words);

#endif

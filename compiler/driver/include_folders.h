/* The folders in which a command looks for headers. */
#ifndef SWEMU_COMPILER_DRIVER_INCLUDE_FOLDERS_H
#define SWEMU_COMPILER_DRIVER_INCLUDE_FOLDERS_H

#include <glib.h>

/* The folder that the -I or -isystem at this place in a command names, or NULL for any other word. */
const char *include_folder_at(const char *const *word);

/* Makes the working folder the last place to look, unless the command or CPATH gives it a place already. */
void include_folders_add_working(GPtrArray *command);

#endif

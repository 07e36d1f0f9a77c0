/* swemu's own files. They are found from the running executable, so an installation can be moved. */
#ifndef SWEMU_CLI_INSTALLATION_H
#define SWEMU_CLI_INSTALLATION_H

/* The path of a file under lib/swemu, such as "bin/bsub". Free it with g_free. */
char *installation_path(const char *name);

/* The first executable of that name on PATH that is not one of the Sunway commands, or NULL. */
char *find_host_program(const char *name);

#endif

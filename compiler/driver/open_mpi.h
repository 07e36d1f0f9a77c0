/* The system's Open MPI, found through its own compiler wrappers on PATH, which ours hide. Where there is
 * none, programs without MPI still build. */
#ifndef SWEMU_COMPILER_DRIVER_OPEN_MPI_H
#define SWEMU_COMPILER_DRIVER_OPEN_MPI_H

#include "compiler/driver/command/tool.h"

#include <glib.h>
#include <stdbool.h>

#define MPI_ADVICE \
    "swemu uses the system's Open MPI, and finds no mpicc of it on PATH; install libopenmpi-dev"

/* Adds the wrapper's answer to a question such as --showme:link. Returns whether there was one. */
bool mpi_ask(enum role language, const char *question, GPtrArray *answer);

/* Adds each of MPI's include folders, after `flag`; for C, that of our own mpi.h too. The command must
 * already hold the user's folders. */
void mpi_add_includes(enum role language, const char *flag, GPtrArray *command);

/* Whether Open MPI keeps its headers or modules there. */
bool mpi_owns_folder(const char *folder);

#endif

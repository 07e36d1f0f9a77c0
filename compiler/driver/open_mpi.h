/* The system's Open MPI, found through its own compiler wrappers on PATH, which ours hide. Where there is
 * none, programs without MPI still build. */
#ifndef SWEMU_COMPILER_DRIVER_OPEN_MPI_H
#define SWEMU_COMPILER_DRIVER_OPEN_MPI_H

#include "compiler/driver/tool.h"

#include <glib.h>
#include <stdbool.h>

#define MPI_ADVICE \
    "swemu uses the system's Open MPI, and finds no mpicc of it on PATH; install libopenmpi-dev"

/* Adds the wrapper's answer to a question such as --showme:link. Returns whether there was one. */
bool mpi_ask(enum role language, const char *question, GPtrArray *answer);

/* Adds each of MPI's include folders, after `flag`. The first has the machine's numbers for the special
 * ranks. The command must already hold the user's own folders. */
void mpi_add_includes(enum role language, const char *flag, GPtrArray *command);

#endif

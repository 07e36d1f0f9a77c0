/* Refuses sources that keep an MPI handle in an int. On the machine a handle is one, but Open MPI's are
 * pointers, so such a program would lose half of each, or overwrite the int's neighbour. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_MPI_HANDLES_H
#define SWEMU_COMPILER_DRIVER_COMPILE_MPI_HANDLES_H

#include "compiler/driver/compile/source.h"

/* Looks at a source's preprocessed text, and converts with MPI_Comm_c2f a communicator that is given to MPI
 * as a plain number. Returns false after reporting an error. */
bool mpi_handles_check(const struct source *source, GString *text);

/* In C++, clang refuses these conversions itself, but g++ would let some pass. If clang's diagnostics are
 * about one, this prints them with the reason, and returns true. */
bool mpi_handles_explain(const struct source *source, const char *diagnostics);

#endif

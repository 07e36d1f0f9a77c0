/* Renames an object's MPI symbols to those of the wrappers in master/mpi, which translate the machine's
 * numbers for the special ranks to Open MPI's. Every object that we compile must pass through here. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_MPI_REDIRECT_H
#define SWEMU_COMPILER_DRIVER_COMPILE_MPI_REDIRECT_H

#include <glib.h>

/* Takes over `object`, which may be NULL. Returns NULL after an error. */
GBytes *mpi_redirect_calls(GBytes *object);

#endif

/* Open MPI's Fortran header and modules, with the special ranks numbered as on the machine. Fortran cannot
 * redefine a constant, so these are temporary copies, made from the Open MPI that is in use. */
#ifndef SWEMU_COMPILER_DRIVER_MPI_FORTRAN_H
#define SWEMU_COMPILER_DRIVER_MPI_FORTRAN_H

#include <glib.h>

/* Copies them from Open MPI's include folders, and returns the folder of the copies. */
const char *mpi_fortran_copy(GPtrArray *folders);

/* Puts the originals' paths in place of the copies' in gfortran's output, and in the make rule that it has
 * written to the file `rule`, which may be NULL. */
void mpi_fortran_restore_paths(GString *output, const char *rule);

#endif

/* Open MPI's Fortran header and modules, with the special ranks numbered as on the machine. Fortran cannot
 * redefine a constant, so these are temporary copies, made from the Open MPI that is in use. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_MPI_FORTRAN_H
#define SWEMU_COMPILER_DRIVER_COMPILE_MPI_FORTRAN_H

#include <glib.h>

/* Copies each file that gfortran would find through the command's -I flags, and that holds Open MPI's
 * numbers: Open MPI's own, and the modules that the source's `text` uses, since a host library's may pass the
 * constants on. Then it puts the copies first on the command's path. */
void mpi_fortran_add_copies(const char *text, GPtrArray *command);

/* Puts the originals' paths in place of the copies' in gfortran's output, and in the make rule that it has
 * written to the file `rule`, which may be NULL. */
void mpi_fortran_restore_paths(GString *output, const char *rule);

#endif

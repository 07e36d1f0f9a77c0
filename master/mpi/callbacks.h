/* The functions of a generalized request. One of them fills in a status, with the machine's numbers, which
 * Open MPI then hands out as if they were its own. */
#ifndef SWEMU_MASTER_MPI_CALLBACKS_H
#define SWEMU_MASTER_MPI_CALLBACKS_H

#include "master/mpi/argument.h"

/* Replaces the first four arguments of MPI_Grequest_start. */
void swemu_mpi_wrap_callbacks(union argument arguments[4]);

#endif

/* Joins a program to the wrappers of master/mpi. Every object that is compiled with the machine's numbers for
 * the special ranks must pass through mpi_wrappers_redirect. */
#ifndef SWEMU_COMPILER_DRIVER_MPI_WRAPPERS_H
#define SWEMU_COMPILER_DRIVER_MPI_WRAPPERS_H

#include "compiler/driver/request.h"
#include "compiler/driver/survey.h"

/* Gives the calls of master/mpi/table.h their wrappers' names, where the object uses them and where it
 * defines them. It takes over `object`, which may be NULL, and returns NULL after an error. */
GBytes *mpi_wrappers_redirect(GBytes *object);

/* For a name that the user gave to --wrap: whether the calls that still have that plain name, and so Open
 * MPI's numbers, must go straight on to __real_NAME. */
bool mpi_wrappers_bypass(const struct survey *survey, const char *name);

/* Adds the wrappers to a link command. `wrapped` holds the names that the user gave to --wrap. */
bool mpi_wrappers_link(const struct request *request, const struct survey *survey, GPtrArray *wrapped,
                       GPtrArray *command);

#endif

/* Open MPI's mpi.h, with the special ranks numbered as on the machine, whose MPI is of the MPICH family. The
 * numbers are right only in objects that swemu's compilers make, since only their calls are translated. */
#ifndef SWEMU_MPI_H
#define SWEMU_MPI_H
#pragma GCC system_header

/* The C++ bindings copy the constants, so they must come after the new ones. */
#ifdef OMPI_SKIP_MPICXX
#include_next <mpi.h>
#else
#define OMPI_SKIP_MPICXX
#include_next <mpi.h>
#undef OMPI_SKIP_MPICXX
#endif

#ifdef OPEN_MPI
/* What the wrappers assume, since they are built without mpi.h. */
typedef char swemu_mpi_is_as_expected[MPI_ANY_SOURCE == -1 && MPI_PROC_NULL == -2 && MPI_ROOT == -4 &&
                                              MPI_HOST == 1 && MPI_IO == 2 && sizeof(MPI_Status) == 24
                                          ? 1
                                          : -1];

#undef MPI_PROC_NULL
#undef MPI_ANY_SOURCE
#undef MPI_ROOT
#define MPI_PROC_NULL (-1)
#define MPI_ANY_SOURCE (-2)
#define MPI_ROOT (-3)

#if defined(__cplusplus) && !defined(OMPI_SKIP_MPICXX) && OMPI_BUILD_CXX_BINDINGS
#include <openmpi/ompi/mpi/cxx/mpicxx.h>
#endif
#endif

#endif

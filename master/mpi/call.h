/* The wrappers between a program, which numbers the special ranks as MPICH does, and Open MPI. The compiler
 * adds MPI_WRAPPER_SUFFIX to each name of table.h in the objects that it makes, so that only those objects
 * reach the wrappers, and code from the host's own mpicc keeps Open MPI's numbers. */
#ifndef SWEMU_MASTER_MPI_CALL_H
#define SWEMU_MASTER_MPI_CALL_H

#include "master/mpi/argument.h"

/* With it, a name still has the form of an MPI call, in C and in Fortran. */
#define MPI_WRAPPER_SUFFIX "_swemu_"

/* The sections of table.h. Not every Open MPI, and not every binding, has the calls of each. */
#define CALLS_OF_MPI_3 1
#define CALLS_OF_MPI_4 2
#define CALLS_DEPRECATED 4 /* not in mpi_f08 */
#define CALLS_OF_MODULE 8  /* only in Fortran's module mpi */
#define CALLS_ALL 15

/* What an argument is. An array has as many elements as the LENGTH, DEGREES or INDEX before it says. */
enum argument_role {
    ARG_END,
    ARG_OTHER,
    ARG_INIT, /* any value; as the first role, it marks a call that initialises MPI */
    ARG_SEND_BUFFER,
    ARG_RECEIVE_BUFFER,
    ARG_BUFFER, /* is sent, received or both */
    ARG_COUNT,
    ARG_COUNTS, /* one for each rank */
    ARG_TYPE,
    ARG_TAG,
    ARG_COMM,
    ARG_WINDOW,
    ARG_MESSAGE,
    ARG_REQUEST,
    ARG_REQUESTS,
    ARG_FLAG, /* receives whether the call has a result */
    ARG_DESTINATION,
    ARG_SOURCE,
    ARG_ROOT,
    ARG_TARGET, /* the rank that owns the window */
    ARG_RANK,   /* any other */
    ARG_RANK_OUT,
    ARG_RANKS,
    ARG_RANKS_OUT,
    ARG_STATUS,
    ARG_STATUSES,
    ARG_LENGTH,
    ARG_DEGREES,   /* an array whose sum is the next length */
    ARG_INDEX,     /* an array whose last element is the next length */
    ARG_CALLBACKS, /* this and the next three: the functions of a generalized request, and their state */
    ARG_KEY,
    ARG_ATTRIBUTE,     /* receives the key's value: in Fortran, an integer as wide as an address */
    ARG_ATTRIBUTE_INT, /* the same, but a plain integer in Fortran */
};

/* No MPI call has more arguments, Fortran's error code included, and each is an integer or a pointer. On both
 * hosts, each takes one register or one word of the stack, so one prototype can pass on those of any call. */
enum {
    MPI_MOST_ARGUMENTS = 14
};
#define MPI_PARAMETERS                                                                                      \
    intptr_t a0, intptr_t a1, intptr_t a2, intptr_t a3, intptr_t a4, intptr_t a5, intptr_t a6, intptr_t a7, \
        intptr_t a8, intptr_t a9, intptr_t a10, intptr_t a11, intptr_t a12, intptr_t a13
typedef int mpi_function(MPI_PARAMETERS);

struct mpi_call {
    mpi_function *function; /* Open MPI's */
    const uint8_t *roles;   /* of enum argument_role, up to ARG_END */
    /* For Fortran, which passes everything by reference: its MPI_STATUS_IGNORE and MPI_STATUSES_IGNORE. */
    const int *status_ignore, *statuses_ignore;
};

/* Makes the call, and translates the ranks on their way in and out. It changes `arguments`. */
int swemu_mpi_call(const struct mpi_call *call, union argument arguments[MPI_MOST_ARGUMENTS]);

#endif

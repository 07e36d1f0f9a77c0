/* One argument of an MPI call. Each is an integer or a pointer. */
#ifndef SWEMU_MASTER_MPI_ARGUMENT_H
#define SWEMU_MASTER_MPI_ARGUMENT_H

#include <stdint.h>

union argument {
    intptr_t value;
    void *pointer;
};

#endif

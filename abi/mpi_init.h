/* The wrappers of MPI_Init and MPI_Init_thread call these around Open MPI's function, so that the deadlock
 * detector can tell Open MPI's threads and shared memory from the program's. They are weak, since the
 * wrappers can be linked without the runtime. */
#ifndef SWEMU_ABI_MPI_INIT_H
#define SWEMU_ABI_MPI_INIT_H

__attribute__((visibility("default"), weak)) void swemu_mpi_init_begin(void);
__attribute__((visibility("default"), weak)) void swemu_mpi_init_end(void);

#endif

/* The numbers of the special ranks, on the machine and in Open MPI. */
#ifndef SWEMU_MASTER_MPI_RANK_H
#define SWEMU_MASTER_MPI_RANK_H

enum {
    LOWEST_SPECIAL_RANK = -4
};

/*                  MPICH  Open MPI
 * MPI_PROC_NULL     -1      -2
 * MPI_ANY_SOURCE    -2      -1
 * MPI_ROOT          -3      -4
 * So one exchange serves both directions. It has no branch, at which Valgrind would report an unset status.
 */
static inline int rank_exchange(int rank)
{
    return rank ^ ((unsigned)rank >= (unsigned)LOWEST_SPECIAL_RANK);
}

#endif

/* All that bsub knows about Open MPI. Its settings are defaults: a variable that the user has set wins. */
#ifndef SWEMU_CLI_BSUB_OPENMPI_H
#define SWEMU_CLI_BSUB_OPENMPI_H

#include <glib.h>

/* Sets the environment for a job of one rank, which needs no mpirun. */
void openmpi_prepare_singleton(void);

/* Sets the environment, and returns the mpirun command that starts libexec/rank that many times. */
char **openmpi_prepare_mpirun(int ranks);

/* What mpirun prints that adds nothing to the job's own messages and status. */
GRegex *openmpi_noise(void);

/* The rank of a process that mpirun has started. */
int openmpi_rank(void);

#endif

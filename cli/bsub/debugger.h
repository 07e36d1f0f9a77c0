/* Runs one rank under gdb. gdb needs the terminal, which a child of mpirun does not have. So that rank sends
 * its environment variables, by which MPI identifies it, to bsub, and waits while bsub runs the program under
 * gdb with them. Each function that runs something returns a wait status. */
#ifndef SWEMU_CLI_BSUB_DEBUGGER_H
#define SWEMU_CLI_BSUB_DEBUGGER_H

#include "cli/bsub/launch.h"
#include "cli/process/child.h"

/* Ends the process unless a job of that many ranks can be debugged. */
void debugger_validate(int ranks);

bool debugger_wants(int rank);

/* Whether any job of this `swemu debug` has got as far as gdb. */
bool debugger_has_run(void);

int debugger_run_alone(const struct job_launch *launch);
int debugger_run_beside(const struct job_launch *launch, const struct child *mpirun);

/* Called in the rank, while bsub is in debugger_run_beside. */
int debugger_delegate_rank(void);

#endif

/* One rank under gdb. gdb needs the terminal, which a child of mpirun does not have. So that rank hands its
 * environment, which is all that makes it a rank, to bsub, and waits while bsub runs gdb in its place. Each
 * function that runs something returns a wait status. */
#ifndef SWEMU_CLI_BSUB_DEBUGGER_H
#define SWEMU_CLI_BSUB_DEBUGGER_H

#include "cli/bsub/launch.h"
#include "cli/process/child.h"

/* Ends the process unless a job of that many ranks can be debugged. */
void debugger_vet(int ranks);

bool debugger_wants(int rank);

/* Whether any job of this `swemu debug` has got as far as gdb. */
bool debugger_has_run(void);

int debugger_run_alone(const struct launch *launch);
int debugger_run_beside(const struct launch *launch, const struct child *mpirun);

/* The rank's side of debugger_run_beside. */
int debugger_stand_in(void);

#endif

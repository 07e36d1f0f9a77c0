/* What it takes to start any rank of a job. bsub leaves it in the job's folder for the ranks that mpirun
 * starts, because mpirun would act on some of the program's arguments, such as ':'. */
#ifndef SWEMU_CLI_BSUB_LAUNCH_H
#define SWEMU_CLI_BSUB_LAUNCH_H

struct launch {
    int stack_mb; /* 0 leaves the limit alone */
    int first_stack_mb;
    char *path;
    char **arguments;
};

void launch_save(const struct launch *launch);
struct launch launch_load(void);

/* Raises this process's stack limit for that rank, which its children inherit. */
void launch_raise_stack(const struct launch *launch, int rank);

#endif

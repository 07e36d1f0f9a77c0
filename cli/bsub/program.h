/* Finds the program that a job names. It is checked once, so that a mistake is not reported by every rank. */
#ifndef SWEMU_CLI_BSUB_PROGRAM_H
#define SWEMU_CLI_BSUB_PROGRAM_H

/* A bare name is looked for in this folder, then on PATH. Ends the process if the program cannot run. */
char *program_locate(const char *name);

#endif

/* The processes below this one. An orphan stays among them only while this process is a subreaper. */
#ifndef SWEMU_CLI_PROCESS_DESCENDANTS_H
#define SWEMU_CLI_PROCESS_DESCENDANTS_H

#include <stdbool.h>
#include <sys/types.h>

/* Signals each of them, but none below a bsub, which passes signals on by itself. */
void descendants_signal(int number);

/* Waits this long for them to end, then kills those that are left. */
void descendants_end(int grace_ms);

/* Reaps the children that have ended, adopted orphans too. Returns whether `child` is among them. */
bool descendants_reap(pid_t child, int *wait_status);

#endif

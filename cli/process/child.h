/* Runs one child to its end, and passes on the signals that arrive meanwhile. SIGQUIT asks a job what its
 * cores are doing, so it must reach every rank and end nothing on the way: children start with it ignored.
 * Call signals_hold first, and leave through exit_like. */
#ifndef SWEMU_CLI_PROCESS_CHILD_H
#define SWEMU_CLI_PROCESS_CHILD_H

#include "cli/process/relay.h"

#include <signal.h>

/* mpirun refuses to forward SIGQUIT, so this signal, which is harmless, replaces it between bsub and the
 * ranks. */
#define QUIT_THROUGH_MPIRUN SIGURG

enum child_role {
    CHILD_COMMAND,     /* the user's: it decides when to end, and may leave processes running */
    CHILD_INTERACTIVE, /* a shell or gdb, to which the terminal's signals belong */
    CHILD_RANK,        /* it is killed if it is slow to stop, and so is all that it leaves behind */
    CHILD_MPIRUN,      /* likewise */
};

struct child {
    enum child_role role;
    char *const *arguments;
    const char *path;       /* NULL to look for the first argument on PATH */
    struct output_log *log; /* takes a copy of stdout and stderr; may be NULL */
    bool log_only;
    const GRegex *noise; /* taken out of stderr; may be NULL */
};

void signals_hold(void);

/* Returns a wait status. If a job was told to stop, it is that of a death by that signal. */
int child_run(const struct child *child);

/* The status that a shell would report. */
int exit_status_of(int wait_status);

/* Ends this process in the way that the wait status describes, so that Ctrl-C also stops a calling script. */
_Noreturn void exit_like(int wait_status);

#endif

/* Runs clang, gcc and the binary utilities as child processes, without a shell. Their input and output pass
 * through memory. */
#ifndef SWEMU_COMPILER_DRIVER_PROCESS_H
#define SWEMU_COMPILER_DRIVER_PROCESS_H

#include <glib.h>
#include <stdbool.h>

enum echo {
    ECHO_NOTHING,
    ECHO_AND_RUN, /* -v */
    ECHO_ONLY,    /* -###: every command succeeds at once, with no output */
};

typedef struct outcome {
    bool succeeded;
    GString *output;
    GString *errors; /* with our own message, if the program is missing or was killed */
} Outcome;           /* g_auto needs a one-word name */

void outcome_clear(struct outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* From now on a fatal signal first ends the running child and removes the temporary files. */
void process_start(enum echo echo);

bool process_is_dry_run(void);

/* `input` may be NULL. */
struct outcome process_run(GPtrArray *command, const GString *input);

/* Starts a clang that loads its libraries, and then waits to carry out the next command of clang's that has
 * an input. Call process_cancel_prestart once it is too late for such a command. */
void process_prestart_clang(void);
void process_cancel_prestart(void);

/* Runs a command that only asks for information. It runs even under -###, and is never echoed. */
struct outcome process_query(GPtrArray *command);

/* Runs a command, and passes on whatever it prints. */
bool process_run_and_print(GPtrArray *command);

#endif

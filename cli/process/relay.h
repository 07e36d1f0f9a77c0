/* Carries one output stream of a child through a pipe, to copy it into a log or to filter out noise: text
 * that matches a regular expression. Open a relay before the fork, enter it in both processes, and pump it
 * until the child has ended and the pipe is empty. */
#ifndef SWEMU_CLI_PROCESS_RELAY_H
#define SWEMU_CLI_PROCESS_RELAY_H

#include <glib.h>
#include <stdbool.h>

struct output_log {
    const char *path;
    int fd;
    bool failed; /* a write has failed, and the user has been told */
};

struct relay {
    int stream;             /* STDOUT_FILENO or STDERR_FILENO, both the child's and ours */
    bool hidden;            /* it goes to the log alone */
    bool piped;             /* even with no log and no noise */
    struct output_log *log; /* may be NULL */
    const GRegex *noise;    /* may be NULL; found unless the child pauses in the middle of it */
    int from;               /* the pipe's ends, or -1 */
    int to;
};

/* Makes the pipe, unless the child can just as well write to our stream. */
void relay_open(struct relay *relay);
void relay_enter_child(const struct relay *relay);
void relay_enter_parent(struct relay *relay);

/* Carries what is in the pipe, and returns whether there was anything. It waits only inside noise. */
bool relay_pump(struct relay *relay);

/* Whether some output has not got to where it should. The user has been told. */
bool relay_has_failed(void);

#endif

/* A job as bsub's command line describes it. Its strings point into the arguments, which must outlast it. */
#ifndef SWEMU_CLI_BSUB_REQUEST_H
#define SWEMU_CLI_BSUB_REQUEST_H

#include <glib.h>
#include <stdbool.h>

/* A number that was not given is 0, and a text NULL. */
struct job_request {
    bool interactive;
    bool ldm_stack;
    int ranks; /* always at least 1 */
    int nodes;
    int ranks_per_node;
    int cores;
    int groups; /* of each rank */
    int stack_mb;
    int first_stack_mb; /* rank 0's */
    const char *queue;
    const char *cache_kb;
    const char *share_mode;
    const char *share_kb;
    GSList *assignments; /* each is NAME=VALUE */
    const char *input;
    const char *output;
    char **command;
};

/* Ends the process on --help and on bad arguments. */
struct job_request request_parse(char **arguments);

#endif

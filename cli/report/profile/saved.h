/* Opens the JSON files that an earlier run saved: a report of --json, or a baseline. */
#ifndef SWEMU_CLI_REPORT_PROFILE_SAVED_H
#define SWEMU_CLI_REPORT_PROFILE_SAVED_H

#include <jansson.h>
#include <stdbool.h>

#define REPORT_FORMAT "swemu-profile"
#define BASELINE_FORMAT "swemu-baseline"

enum {
    REPORT_VERSION = 1,
    BASELINE_VERSION = 1,
};

/* What both formats say of a kernel. */
struct saved_kernel {
    const char *program;
    const char *name;
    json_int_t calls;
    json_int_t cycles;
};

/* These check every kernel, and say why if they return NULL. */
json_t *saved_read_baseline(const char *path);
json_t *saved_read_either(const char *path);

bool saved_is_baseline(const json_t *saved);

/* An element of the file's "kernels". Its strings last as long as the file's value. */
struct saved_kernel saved_kernel(const json_t *item);

/* A sentence if the file comes from another revision of the timing model, or else NULL. */
const char *saved_model_note(const json_t *saved);

#endif

/* `swemu check` and `swemu explain`, as the command sees them. Call check_prepare before the user's command
 * runs, so that a bad option costs no run, and check_conclude after it. */
#ifndef SWEMU_CLI_REPORT_CHECK_REPORT_H
#define SWEMU_CLI_REPORT_CHECK_REPORT_H

#include <stdbool.h>

/* Returns false after saying what is wrong with the options. */
bool check_prepare(void);

/* Reports what the programs have recorded, and returns swemu's exit status. */
int check_conclude(const char *results_dir, int command_status);

/* Lists the kinds if `name` is NULL. Returns the exit status. */
int check_explain(const char *name);

#endif

/* What `swemu profile` does before and after its command. Prepare first, since concluding uses the baseline
 * that was read then. */
#ifndef SWEMU_CLI_REPORT_PROFILE_REPORT_H
#define SWEMU_CLI_REPORT_PROFILE_REPORT_H

#include <stdbool.h>

/* Checks the options and their files, so that no long run is wasted. Says why if it returns false. */
bool profile_prepare(void);

/* Merges the processes' records, writes every report, and returns swemu's exit status. */
int profile_conclude(const char *results_dir, int command_status);

#endif

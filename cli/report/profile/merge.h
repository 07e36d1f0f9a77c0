/* Reads the records that profiled processes leave, and merges them into a summary. */
#ifndef SWEMU_CLI_REPORT_PROFILE_MERGE_H
#define SWEMU_CLI_REPORT_PROFILE_MERGE_H

#include "cli/report/profile/summary.h"

struct summary *summary_read(const char *results_dir);
void summary_free(struct summary *summary);

#endif

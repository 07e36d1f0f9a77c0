/* Saved cycles of each kernel, for a performance test without noise. Users keep these files, so every version
 * of the format must stay readable: tests/data/profile has a sample of each. */
#ifndef SWEMU_CLI_REPORT_PROFILE_BASELINE_H
#define SWEMU_CLI_REPORT_PROFILE_BASELINE_H

#include "cli/report/profile/summary.h"

char *baseline_text(const struct summary *summary);

/* Prints the comparison with a baseline from saved.h. Returns false if a saved kernel has grown by more than
 * the tolerance, or did not run. */
bool baseline_holds(const json_t *baseline, const struct summary *summary, double tolerance_percent);

#endif

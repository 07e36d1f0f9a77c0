/* How far a kernel overlaps its transfers with its work, measured on the timeline of its slowest call. */
#ifndef SWEMU_CLI_REPORT_PROFILE_OVERLAP_H
#define SWEMU_CLI_REPORT_PROFILE_OVERLAP_H

#include "cli/report/profile/summary.h"

/* The time in which a core both computes and has a transfer in flight, as two shares from 0 to 1. Both are 0
 * without a timeline. */
struct overlap {
    double of_flight;
    double of_compute;
};

struct overlap overlap_of(const struct kernel_summary *kernel);

#endif

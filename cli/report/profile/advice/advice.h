/* Advice on what to change in a kernel. Each saving is a rough upper bound, and savings do not add up. */
#ifndef SWEMU_CLI_REPORT_PROFILE_ADVICE_ADVICE_H
#define SWEMU_CLI_REPORT_PROFILE_ADVICE_ADVICE_H

#include "cli/report/profile/advice/analysis.h"

/* An array of struct advice, with the largest saving first. The caller frees it. */
GArray *advise(const struct kernel_summary *kernel);

#endif

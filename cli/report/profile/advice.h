/* What to change in a kernel. Each saving is a rough upper bound for that change alone: they do not add up.
 */
#ifndef SWEMU_CLI_REPORT_PROFILE_ADVICE_H
#define SWEMU_CLI_REPORT_PROFILE_ADVICE_H

#include "cli/report/profile/summary.h"

enum {
    MOST_ADVICE = 3
};

struct advice {
    const char *kind;
    struct source_line at;
    const char *problem;
    const char *remedy;
    double saving; /* ticks of the kernel's time */
};

/* The largest saving comes first. Returns how many there are. */
int advise(const struct kernel_summary *kernel, struct advice advice[MOST_ADVICE]);

#endif

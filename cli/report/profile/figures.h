/* What the reports derive from a kernel's sums. Every format takes its rates and shares from here, so that
 * they agree. */
#ifndef SWEMU_CLI_REPORT_PROFILE_FIGURES_H
#define SWEMU_CLI_REPORT_PROFILE_FIGURES_H

#include "cli/report/profile/summary.h"

/* The parts of a kernel's time, as its average core sees it: the states, and then these. */
enum {
    PART_IDLE = STATE_COUNT, /* it has finished, and others have not */
    PART_LAUNCH,
    PART_COUNT,
};

struct part_row {
    const char *key;
    const char *label;
};
extern const struct part_row part_rows[PART_COUNT];

struct count_row {
    const char *name;
    bool is_time;
};
extern const struct count_row count_rows[COUNT_KINDS];

struct figures {
    double time;
    double parts[PART_COUNT]; /* they add up to the time */
    double cores;             /* in an average call */
    double bytes;             /* to and from main memory */
    double gigabytes_per_second;
    double gigaflops;
    double imbalance;      /* the busiest core's work over the average core's; 1 is perfect */
    double rank_imbalance; /* the slowest rank's time in the kernel over the average rank's */
};

struct figures figures_of(const struct kernel_summary *kernel);

/* Of all cores together. */
ticks_t line_ticks(const struct line_summary *line);

double peak_gigaflops(const struct chip *chip); /* of a group */
double ticks_to_seconds(const struct chip *chip, double ticks);
json_int_t ticks_to_cycles(double ticks);

#endif

/* The sentences that go with the figures: what limits a kernel, and what the figures leave out. */
#ifndef SWEMU_CLI_REPORT_PROFILE_NOTES_H
#define SWEMU_CLI_REPORT_PROFILE_NOTES_H

#include "cli/report/profile/summary.h"

/* It names the largest part of the kernel's time, so that it cannot contradict the split. */
const char *kernel_limit(const struct kernel_summary *kernel);

/* A new array of sentences. */
json_t *kernel_notes(const struct kernel_summary *kernel);

#endif

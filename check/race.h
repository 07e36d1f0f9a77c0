/* Loads and stores of shared memory, and the findings that come of accesses that nothing orders. Only the
 * holder of the serial lock may call these. */
#ifndef SWEMU_CHECK_RACE_H
#define SWEMU_CHECK_RACE_H

#include "check/agent.h"

void race_record(struct history *history, struct clock *clock, const struct access *access);

/* An atomic operation follows the last one on its word, but not a plain store that happened to come first. */
void race_update(struct history *history, struct clock *clock, const struct access *access);

/* The history's `conflict`. */
void race_report(struct history *history, const struct deed *deed, const struct state *earlier,
                 const char *address, bool same_value);

#endif

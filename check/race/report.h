/* Turns the history's conflicts into findings. Protocols such as Peterson's lock race on their volatile flags
 * on purpose, so a conflict between two volatile accesses is judged only when the kernels have ended. The
 * caller must hold the serial lock. */
#ifndef SWEMU_CHECK_RACE_REPORT_H
#define SWEMU_CHECK_RACE_REPORT_H

#include "check/base/wording.h"
#include "check/race/race.h"

/* The callback for the `conflict` of race_history. */
void race_report(struct access_history *history, const struct shared_access *access,
                 const struct shadow_state *earlier, const char *address, bool same_value);

/* Reports the conflicts between volatile accesses that have not turned out to be part of a protocol. */
void race_report_volatiles(void);

/* "core 3", and its group too if the process has several; or "the master". */
struct words race_name(int thread);

#endif

/* What the checker has had to leave out of this run. The summary names it, so that a run that was checked
 * only in part does not pass for a clean one. */
#ifndef SWEMU_CHECK_BASE_GAPS_H
#define SWEMU_CHECK_BASE_GAPS_H

#include <stdbool.h>

enum gap {
    GAP_NO_MEMORY,
    GAP_HISTORY_FULL,
    GAP_TRANSFERS_FULL,
    GAP_UNWATCHED_BUFFER,
    GAP_DEEP_QUEUES,
    GAP_NO_FIXED_ORDER,
    GAP_COUNT
};

/* Any thread may call it, at any time. Only the first call for each gap costs anything. */
void gaps_note(enum gap gap);

bool gaps_has(enum gap gap);

/* The words for one of the gaps so far, or NULL if there is none. */
const char *gaps_text(void);

#endif

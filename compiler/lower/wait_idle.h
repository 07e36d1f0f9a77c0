/* Loops that change something, or call into another file, and yet may be doing nothing but wait: they count
 * their turns in memory, sleep, back off or poll by DMA. */
#ifndef SWEMU_COMPILER_LOWER_WAIT_IDLE_H
#define SWEMU_COMPILER_LOWER_WAIT_IDLE_H

#include "compiler/lower/conduct.h"
#include "compiler/lower/wait_survey.h"

typedef struct idleness {
    enum swemu_conduct conduct; /* without its callees'; SWEMU_WORKS also if it can end by itself */
    struct slice callees;       /* for conduct_summary */
    struct slice tally_loads;   /* they only keep a count of the turns */
    struct slice state; /* the phis on which its end depends; it waits only while they stay the same */
    LLVMValueRef tally; /* the global that holds such a count, or NULL */
} Idleness;

struct idleness idleness_of(const struct survey *survey);
void idleness_release(struct idleness *idleness);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Idleness, idleness_release)

/* Whether the loop keeps the promise of SWEMU_SPIN_WORD_ONLY. `word` is a load, or NULL. */
bool idleness_reads_only(const struct survey *survey, const struct idleness *idleness, LLVMValueRef word);

#endif

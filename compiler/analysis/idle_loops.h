/* Recognises idle loops: busy-waits that have a side effect, or call into another file. They count their
 * iterations in memory, sleep, back off or poll by DMA. */
#ifndef SWEMU_COMPILER_ANALYSIS_IDLE_LOOPS_H
#define SWEMU_COMPILER_ANALYSIS_IDLE_LOOPS_H

#include "compiler/analysis/loop_facts.h"
#include "compiler/analysis/summaries.h"

typedef struct idleness {
    enum swemu_effect kind;     /* without its callees'; SWEMU_WORKS also if it can end by itself */
    struct slice callees;       /* for summary_text */
    struct slice counter_loads; /* they only keep a count of the iterations */
    struct slice state;   /* the phis on which its end depends; it waits only while they stay the same */
    LLVMValueRef counter; /* the global that holds such a count, or NULL */
} Idleness;

struct idleness idleness_of(const struct loop_facts *facts);
void idleness_release(struct idleness *idleness);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Idleness, idleness_release)

/* Whether the loop keeps the promise of SWEMU_SPIN_WORD_ONLY. `word` is a load, or NULL. */
bool idleness_reads_only(const struct loop_facts *facts, const struct idleness *idleness, LLVMValueRef word);

#endif

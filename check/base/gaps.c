#include "check/base/gaps.h"

#include "abi/check_record.h"
#include "abi/options.h"
#include "abi/record.h"
#include "engine/core.h"

#include <stdatomic.h>

static const char *const texts[GAP_COUNT] = {
    [GAP_NO_MEMORY] = "the checker could not get the memory that it needs",
    [GAP_HISTORY_FULL] = "the checker forgot some earlier accesses, so it may have missed races",
    [GAP_TRANSFERS_FULL] = "the checker forgot some earlier transfers, so it may have missed races",
    [GAP_UNWATCHED_BUFFER] =
        "the checker stopped watching a buffer that other cores fill, so it may have missed races",
    [GAP_DEEP_QUEUES] =
        "the checker let register messages overfill a queue, so it may have missed a deadlock",
    [GAP_NO_FIXED_ORDER] = "the checker could not wait any longer, so another run may give other findings",
};

static atomic_bool is_noted[GAP_COUNT];

/* Each gap has a record of its own, since it may come before the record of findings exists. */
void gaps_note(enum gap gap)
{
    if (gaps_has(gap) || atomic_exchange(&is_noted[gap], true)) {
        return;
    }
    const char *folder = option_text(OPTION_RESULTS);
    struct record_writer record = {0};
    bool is_recorded = folder && record_create(&record, folder, GAP_RECORD, process_rank());
    if (is_recorded) {
        record_begin_line(&record);
        record_put_text(&record, "gap", texts[gap]);
        is_recorded = record_end_line(&record);
    }
    if (record.file) {
        fclose(record.file);
    }
    if (folder && !is_recorded) {
        fprintf(stderr, "swemu: warning: %s\n", texts[gap]);
    }
}

bool gaps_has(enum gap gap)
{
    return atomic_load(&is_noted[gap]);
}

const char *gaps_text(void)
{
    for (int gap = 0; gap < GAP_COUNT; gap++) {
        if (gaps_has(gap)) {
            return texts[gap];
        }
    }
    return NULL;
}

#include "profile/memory/refetch.h"

#include "profile/core/stats.h"

enum {
    TABLE_BITS = 15,
    TABLE_ENTRIES = 1 << TABLE_BITS,
    NO_CORE = -1,
};

struct past_fetch {
    const char *memory;
    int32_t bytes;
    int32_t gap_bytes;
    uint32_t epoch;
    int core; /* NO_CORE after a put there */
};

void refetch_forget(struct fetch_history *history)
{
    history->epoch++;
    history->count = 0;
    history->has_puts = false;
}

void refetch_barrier(struct fetch_history *history)
{
    if (history->has_puts) {
        refetch_forget(history);
    }
}

/* No entry evicts another, since the counts would then depend on where the host has put the data. */
static struct past_fetch *entry_for(const struct fetch_history *history, const struct transfer *transfer)
{
    size_t index = (uintptr_t)transfer->memory * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TABLE_BITS);
    for (;; index++) {
        struct past_fetch *entry = &history->table[index % TABLE_ENTRIES];
        if (entry->epoch != history->epoch ||
            (entry->memory == transfer->memory && entry->bytes == transfer->bytes &&
             entry->gap_bytes == transfer->gap_bytes)) {
            return entry;
        }
    }
}

enum refetch refetch_note(struct fetch_history *history, const struct transfer *transfer, int core)
{
    if (!history->table) {
        history->table = stats_allocate(TABLE_ENTRIES * sizeof *history->table);
    }
    if (!history->epoch || history->count == TABLE_ENTRIES / 2) {
        refetch_forget(history);
    }
    struct past_fetch *entry = entry_for(history, transfer);
    bool is_known = entry->epoch == history->epoch;
    if (transfer->op == TRANSFER_PUT) {
        history->has_puts = true;
        entry->core = NO_CORE;
        return REFETCH_NONE;
    }
    int last = is_known ? entry->core : NO_CORE;
    history->count += !is_known;
    *entry =
        (struct past_fetch){transfer->memory, transfer->bytes, transfer->gap_bytes, history->epoch, core};
    return last == NO_CORE ? REFETCH_NONE : last == core ? REFETCH_OWN : REFETCH_OTHER;
}

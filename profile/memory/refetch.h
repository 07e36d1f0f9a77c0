/* Notices gets of data that the group has already fetched in the same call. Two gets count as the same only
 * if their addresses and shapes are equal, so the count is a lower bound. Callers hold the serial lock. */
#ifndef SWEMU_PROFILE_MEMORY_REFETCH_H
#define SWEMU_PROFILE_MEMORY_REFETCH_H

#include "dma/transfer.h"

enum refetch {
    REFETCH_NONE,
    REFETCH_OWN,   /* the same core fetched it last */
    REFETCH_OTHER, /* another core did */
};

/* A group's history. It starts as zeros. */
struct fetch_history {
    struct past_fetch *table;
    unsigned count;
    uint32_t epoch; /* entries of earlier ones count as empty */
    bool has_puts;  /* in this epoch */
};

/* Call it for puts too, since they make data new. */
enum refetch refetch_note(struct fetch_history *history, const struct transfer *transfer, int core);

void refetch_forget(struct fetch_history *history);

/* After puts and a barrier, as between the steps of a stencil, any data may be new. */
void refetch_barrier(struct fetch_history *history);

#endif

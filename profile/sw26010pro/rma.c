#include "profile/sw26010pro/rma.h"

#include <sys/param.h>

/* Rounded from one user's measurements on the machine. */
enum {
    LATENCY_CYCLES = 110,
    BYTES_PER_CYCLE = 24,
};

ticks_t rma_time(struct core_clock *clock, const struct transfer *transfer)
{
    clock->rma_free = MAX(clock->rma_free, *clock->now) + TICKS(transfer->bytes) / BYTES_PER_CYCLE;
    return clock->rma_free + TICKS(LATENCY_CYCLES);
}

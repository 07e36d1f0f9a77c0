#include "cli/report/profile/overlap.h"

#include "cli/report/profile/fields.h"

struct sums {
    double flight;
    double compute;
    double both;
};

/* The part of an interval in which at least one of the transfers, in the order of issue, is in flight. */
static ticks_t flight_within(const json_t *transfers, ticks_t from, ticks_t to)
{
    ticks_t flight = 0;
    RECORD_EACH (transfer, transfers) {
        ticks_t issued = CLAMP(record_number(transfer, 0), from, to);
        ticks_t done = CLAMP(record_number(transfer, 1), issued, to);
        flight += done - issued;
        from = done;
    }
    return flight;
}

/* Only the exact start of a track counts: the spans before the averaged ones, while transfers are listed. */
static void add_track(struct sums *sums, const json_t *track)
{
    const json_t *transfers = json_object_get(track, "transfers");
    ticks_t horizon = record_get_number(track, "transfer_count") > json_array_size(transfers)
                          ? record_number(json_array_get(transfers, json_array_size(transfers) - 1), 0)
                          : UINT64_MAX;
    ticks_t start = 0;
    RECORD_EACH (span, json_object_get(track, "spans")) {
        if (span_index >= EXACT_SPANS || start >= horizon) {
            break;
        }
        ticks_t length = 0;
        for (int state = 0; state < STATE_COUNT; state++) {
            length += record_number(span, state);
        }
        double flight = (double)flight_within(transfers, start, start + length);
        double compute = (double)record_number(span, STATE_COMPUTE);
        sums->flight += flight;
        sums->compute += compute;
        sums->both += flight * compute / (double)MAX(length, 1);
        start += length;
    }
}

struct overlap overlap_of(const struct kernel_summary *kernel)
{
    struct sums sums = {0};
    RECORD_EACH (track, json_object_get(kernel->timeline, "tracks")) {
        add_track(&sums, track);
    }
    return (struct overlap){sums.both / MAX(sums.flight, 1), sums.both / MAX(sums.compute, 1)};
}

#include "profile/timeline.h"

static ticks_t span_length(const struct span *span)
{
    ticks_t length = 0;
    for (int state = 0; state < STATE_COUNT; state++) {
        length += span->spent[state];
    }
    return length;
}

void lane_clear(struct lane *lane)
{
    lane->span_count = 0;
    lane->coarse_ticks = 0;
    lane->transfer_count = 0;
}

static void halve(struct lane *lane)
{
    struct span *coarse = &lane->spans[EXACT_SPANS];
    ticks_t length = 0;
    for (int i = 0; i < COARSE_SPANS / 2; i++) {
        struct span pair = {0};
        for (int state = 0; state < STATE_COUNT; state++) {
            pair.spent[state] = coarse[2 * i].spent[state] + coarse[2 * i + 1].spent[state];
        }
        coarse[i] = pair;
        length += span_length(&pair);
    }
    lane->span_count = EXACT_SPANS + COARSE_SPANS / 2;
    lane->coarse_ticks = length / (COARSE_SPANS / 2);
}

void lane_add(struct lane *lane, enum state state, ticks_t ticks, site_t site)
{
    if (lane->span_count) {
        struct span *last = &lane->spans[lane->span_count - 1];
        bool joins = lane->coarse_ticks ? span_length(last) < lane->coarse_ticks
                                        : last->spent[state] && last->site == site;
        if (joins) {
            last->spent[state] += ticks;
            return;
        }
    }
    if (lane->span_count == EXACT_SPANS + COARSE_SPANS) {
        halve(lane);
    }
    struct span *span = &lane->spans[lane->span_count++];
    *span = (struct span){.site = lane->coarse_ticks ? NULL : site};
    span->spent[state] = ticks;
}

void lane_add_flight(struct lane *lane, struct flight flight)
{
    if (lane->transfer_count < LISTED_TRANSFERS) {
        lane->flights[lane->transfer_count] = flight;
    }
    lane->transfer_count++;
}

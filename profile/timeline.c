#include "profile/timeline.h"

#include <string.h>

static ticks_t span_length(const struct span *span)
{
    ticks_t length = 0;
    for (int state = 0; state < STATE_COUNT; state++) {
        length += span->spent[state];
    }
    return length;
}

static void add_span(struct span *sum, const struct span *more)
{
    for (int state = 0; state < STATE_COUNT; state++) {
        sum->spent[state] += more->spent[state];
    }
}

void lane_clear(struct lane *lane)
{
    memset(lane->spent, 0, sizeof lane->spent);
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
        add_span(&pair, &coarse[2 * i]);
        add_span(&pair, &coarse[2 * i + 1]);
        coarse[i] = pair;
        length += span_length(&pair);
    }
    lane->span_count = EXACT_SPANS + COARSE_SPANS / 2;
    lane->coarse_ticks = length / (COARSE_SPANS / 2);
}

static bool continues(const struct span *last, const struct span *next)
{
    bool same = last->site == next->site;
    for (int state = 0; state < STATE_COUNT; state++) {
        same &= !last->spent[state] == !next->spent[state];
    }
    return same;
}

ticks_t lane_extend(struct lane *lane, const ticks_t spent[STATE_COUNT], site_t site)
{
    struct span next = {.site = lane->coarse_ticks ? NULL : site};
    for (int state = 0; state < STATE_COUNT; state++) {
        next.spent[state] = spent[state] - lane->spent[state];
        lane->spent[state] = spent[state];
    }
    if (!span_length(&next)) {
        return lane->coarse_ticks;
    }
    if (lane->span_count && !lane->coarse_ticks && continues(&lane->spans[lane->span_count - 1], &next)) {
        add_span(&lane->spans[lane->span_count - 1], &next);
        return 0;
    }
    if (lane->span_count == EXACT_SPANS + COARSE_SPANS) {
        halve(lane);
    }
    lane->spans[lane->span_count++] = next;
    return lane->coarse_ticks;
}

void lane_add_flight(struct lane *lane, struct flight flight)
{
    if (lane->transfer_count < LISTED_TRANSFERS) {
        lane->flights[lane->transfer_count] = flight;
    }
    lane->transfer_count++;
}

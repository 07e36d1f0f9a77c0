#include "profile/core/timeline.h"

#include <string.h>

static ticks_t span_length(const struct track_span *span)
{
    ticks_t length = 0;
    for (int state = 0; state < STATE_COUNT; state++) {
        length += span->spent[state];
    }
    return length;
}

static void add_span(struct track_span *sum, const struct track_span *more)
{
    for (int state = 0; state < STATE_COUNT; state++) {
        sum->spent[state] += more->spent[state];
    }
}

void track_clear(struct track *track)
{
    memset(track->spent, 0, sizeof track->spent);
    track->span_count = 0;
    track->coarse_ticks = 0;
    track->transfer_count = 0;
}

static void merge_pairs(struct track *track)
{
    struct track_span *coarse = &track->spans[EXACT_SPANS];
    ticks_t length = 0;
    for (int i = 0; i < COARSE_SPANS / 2; i++) {
        struct track_span pair = {0};
        add_span(&pair, &coarse[2 * i]);
        add_span(&pair, &coarse[2 * i + 1]);
        coarse[i] = pair;
        length += span_length(&pair);
    }
    track->span_count = EXACT_SPANS + COARSE_SPANS / 2;
    track->coarse_ticks = length / (COARSE_SPANS / 2);
}

static bool continues(const struct track_span *last, const struct track_span *next)
{
    bool same = last->site == next->site;
    for (int state = 0; state < STATE_COUNT; state++) {
        same &= !last->spent[state] == !next->spent[state];
    }
    return same;
}

ticks_t track_extend(struct track *track, const ticks_t spent[STATE_COUNT], site_t site)
{
    struct track_span next = {.site = track->coarse_ticks ? NULL : site};
    for (int state = 0; state < STATE_COUNT; state++) {
        next.spent[state] = spent[state] - track->spent[state];
        track->spent[state] = spent[state];
    }
    if (!span_length(&next)) {
        return track->coarse_ticks;
    }
    if (track->span_count && !track->coarse_ticks && continues(&track->spans[track->span_count - 1], &next)) {
        add_span(&track->spans[track->span_count - 1], &next);
        return 0;
    }
    if (track->span_count == EXACT_SPANS + COARSE_SPANS) {
        merge_pairs(track);
    }
    track->spans[track->span_count++] = next;
    return track->coarse_ticks;
}

void track_add_transfer(struct track *track, struct track_transfer transfer)
{
    if (track->transfer_count < LISTED_TRANSFERS) {
        track->transfers[track->transfer_count] = transfer;
    }
    track->transfer_count++;
}

#include "check/transfer/completion.h"

#include "check/base/coverage.h"
#include "check/base/storage.h"
#include "check/transfer/footprint.h"

static struct pending_transfer *free_transfers;

struct pending_transfer *completion_allocate(void)
{
    struct pending_transfer *pending = free_transfers ? free_transfers : storage_zeroed(sizeof *pending);
    free_transfers = pending->next;
    return pending;
}

static void unref(struct pending_transfer *pending)
{
    if (--pending->references == 0) {
        vector_clock_unref(pending->issued.vector);
        pending->next = free_transfers;
        free_transfers = pending;
    }
}

void completion_record_gets(struct transfer_state *state)
{
    while (state->unrecorded_gets) {
        struct pending_transfer *pending = state->unrecorded_gets;
        state->unrecorded_gets = pending->next;
        if (!pending->polls) {
            footprint_record_get(state, pending);
        }
        unref(pending);
    }
}

/* From here on, other threads may be ordered after the transfer. */
static void finish(struct transfer_state *state, struct pending_transfer *pending)
{
    pending->finished = clock_epoch(&state->thread->clock);
    if (pending->put) {
        history_close_put(state->thread->history, pending->put, pending->finished);
    }
    remote_finish(state, pending, pending->finished);
}

static void finish_early(struct transfer_state *state, struct pending_transfer *pending)
{
    if (!pending->finished) {
        finish(state, pending);
        if (!pending->put && !pending->polls) {
            footprint_record_get(state, pending);
        }
    }
}

void completion_publish(struct transfer_state *state)
{
    state->unpublished = false;
    completion_record_gets(state);
    for (int i = 0; i < state->word_count; i++) {
        struct pending_transfer *pending = state->words[i].first;
        for (int n = state->words[i].retired; n < state->words[i].presumed; n++, pending = pending->next) {
            finish_early(state, pending);
        }
    }
}

static void unmark_ldm(struct transfer_state *state, const struct pending_transfer *gone)
{
    marks_change(gone->transfer.ldm, gone->ldm_bytes, 0, MARK_PENDING);
    for (int i = 0; state->overlapping && i < state->word_count; i++) {
        for (struct pending_transfer *pending = state->words[i].first; pending; pending = pending->next) {
            if (pending->own_ldm && ranges_overlap(pending->transfer.ldm, pending->ldm_bytes,
                                                   gone->transfer.ldm, gone->ldm_bytes)) {
                marks_change(pending->transfer.ldm, pending->ldm_bytes, MARK_PENDING, 0);
                if (pending->transfer.ldm == gone->transfer.ldm && pending->ldm_bytes >= gone->ldm_bytes) {
                    return;
                }
            }
        }
    }
}

static void retire(struct transfer_state *state, struct pending_transfer *pending)
{
    bool unrecorded_gets = !pending->finished && !pending->put;
    pending->retired = true;
    if (!pending->finished) {
        finish(state, pending);
    }
    if (pending->own_ldm) {
        unmark_ldm(state, pending);
        state->remote->first_accesses[tag_at(pending->transfer.ldm)] =
            (struct local_access){pending->transfer.ldm, pending->ldm_bytes, pending->transfer.site,
                                  pending->finished, !pending->put};
    }
    if (pending->put) {
        if (state->thread->history->is_lossy && pending->transfer.bytes <= FLAG_BYTES) {
            footprint_share_put(state, pending);
        }
        history_drop_put(state->thread->history, pending->put);
    }
    if (!unrecorded_gets) {
        unref(pending);
        return;
    }
    if (pending->polls) {
        footprint_take_for_poll(state, pending);
    }
    pending->next = state->unrecorded_gets;
    state->unrecorded_gets = pending;
    state->unpublished = true;
}

void completion_retire(struct transfer_state *state, struct reply_word *word, int count)
{
    for (; word->first && word->retired < count; word->retired++) {
        struct pending_transfer *pending = word->first;
        word->first = pending->next;
        retire(state, pending);
    }
    if (!word->first) {
        marks_change((const char *)word->address, WORD_BYTES, 0, MARK_REPLY);
        *word = state->words[--state->word_count];
    }
}

void completion_retire_replied(struct transfer_state *state)
{
    for (int i = state->word_count; i-- > 0;) {
        struct reply_word *word = &state->words[i];
        if (word->replies == word->requests) {
            completion_retire(state, word, word->requests);
        }
    }
}

/* What was issued before a fence is over once anything that was issued after it is. */
static void retire_before(struct transfer_state *state, uint64_t fence)
{
    for (int i = state->word_count; i-- > 0;) {
        struct reply_word *word = &state->words[i];
        int count = word->retired;
        for (const struct pending_transfer *pending = word->first; pending && pending->serial < fence;
             pending = pending->next) {
            count++;
        }
        completion_retire(state, word, count);
    }
}

void completion_see_reply(struct transfer_state *state, struct reply_word *word, int64_t enough, site_t site)
{
    word->wait_site = site;
    word->wait_value = *word->address;
    int64_t surplus = enough >= 0 && word->wait_value > enough ? word->wait_value - enough : 0;
    int64_t promised = word->replies - surplus;
    if (promised < word->requests) {
        if (promised > word->presumed) {
            word->presumed = (int)promised;
            state->unpublished = true;
        }
        return;
    }
    uint64_t fence = word->last->fence;
    completion_retire(state, word, word->requests);
    if (fence) {
        retire_before(state, fence);
    }
}

void completion_see_flag(struct transfer_state *state, const char *address, bool waits)
{
    for (struct pending_transfer *pending = state->unrecorded_gets; pending; pending = pending->next) {
        if (!pending->polls && (waits || pending->transfer.bytes <= FLAG_BYTES) &&
            ranges_overlap(pending->transfer.ldm, pending->ldm_bytes, address, 1)) {
            footprint_take_for_poll(state, pending);
        }
    }
}

void completion_replied(struct transfer_state *state, struct transfer *transfer, enum reply_cause cause)
{
    struct pending_transfer *pending = transfer->listener_data;
    if (!pending) {
        return;
    }
    struct reply_word *word = pending_reply_word(state, transfer->reply);
    if (word && pending->serial >= word->first_serial) {
        word->replies++;
        /* The waits of unchecked code are not seen, so its transfers end with their replies. */
        if ((cause == REPLY_AT_ONCE || runs_unchecked_code(state->core)) && word->replies == word->requests) {
            completion_retire(state, word, word->requests);
        }
    }
    unref(pending);
}

void completion_fence(struct transfer_state *state)
{
    state->fence = clock_new_serial();
    for (int i = 0; i < state->word_count; i++) {
        for (struct pending_transfer *pending = state->words[i].first; pending; pending = pending->next) {
            finish_early(state, pending);
        }
    }
}

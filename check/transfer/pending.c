/* Finds a core's pending transfers by their bytes of LDM. A few are simply searched. Once there are many, an
 * index with a cell for each word of the core's memory answers instead, so that the time for a transfer does
 * not grow with the number in flight. */
#include "check/transfer/pending.h"

#include "check/base/storage.h"

/* The arrays have the puts at 0, and the gets at 1. */
struct pending_cell {
    struct pending_transfer *newest[2]; /* NULL once it has ended, though older ones may be left */
    uint32_t count[2];
    int word; /* where the reply word at this address last was in the core's list */
};

static struct pending_cell *cell_at(struct transfer_state *state, const volatile void *address)
{
    if (!state->cells) {
        state->cells = storage_reserve((slots.stride_bytes / WORD_BYTES + 1) * sizeof *state->cells);
    }
    return &state->cells[((uintptr_t)address - (uintptr_t)state->core->slot) % slots.stride_bytes /
                         WORD_BYTES];
}

struct reply_word *pending_reply_word(struct transfer_state *state, const volatile void *address)
{
    if (!(*marks_at(address) & MARK_REPLY)) {
        return NULL;
    }
    int likely = state->cells ? cell_at(state, address)->word : 0;
    if (likely < state->word_count && state->words[likely].address == address) {
        return &state->words[likely];
    }
    for (int i = state->word_count; i-- > 0;) {
        if (state->words[i].address == address) {
            return &state->words[i];
        }
    }
    return NULL;
}

void pending_place_word(struct transfer_state *state, const struct reply_word *word)
{
    if (state->cells || state->word_count > PENDING_SEARCHED) {
        cell_at(state, word->address)->word = (int)(word - state->words);
    }
}

static void add_to_index(struct transfer_state *state, struct pending_transfer *pending)
{
    bool is_get = pending_is_get(pending);
    struct pending_cell *cell = cell_at(state, pending->transfer.ldm);
    for (size_t left = pending->ldm_bytes / WORD_BYTES; left; left--, cell++) {
        if (!cell->newest[is_get] || cell->newest[is_get]->serial < pending->serial) {
            cell->newest[is_get] = pending;
        }
        cell->count[is_get]++;
    }
}

static bool uses_index(struct transfer_state *state)
{
    if (!state->is_indexed && state->buffer_count > PENDING_SEARCHED) {
        state->is_indexed = true;
        for (int i = 0; i < state->word_count; i++) {
            for (struct pending_transfer *pending = state->words[i].first; pending; pending = pending->next) {
                if (pending->own_ldm) {
                    add_to_index(state, pending);
                }
            }
        }
    }
    return state->is_indexed;
}

void pending_mark(struct transfer_state *state, struct pending_transfer *pending, bool overlaps)
{
    state->overlapping = overlaps || (state->overlapping && state->buffer_count);
    state->buffer_count++;
    if (state->is_indexed) {
        add_to_index(state, pending);
    }
    marks_change(pending->transfer.ldm, pending->ldm_bytes, MARK_PENDING,
                 pending_is_get(pending) ? MARK_UNWRITTEN : 0);
}

static void remove_from_index(struct transfer_state *state, const struct pending_transfer *gone)
{
    bool is_get = pending_is_get(gone);
    struct pending_cell *cell = cell_at(state, gone->transfer.ldm);
    for (size_t at = 0; at < gone->ldm_bytes; at += WORD_BYTES, cell++) {
        cell->newest[is_get] = cell->newest[is_get] == gone ? NULL : cell->newest[is_get];
        if (--cell->count[is_get] || cell->count[!is_get]) {
            marks_change(gone->transfer.ldm + at, WORD_BYTES, MARK_PENDING, 0);
        }
    }
    state->is_indexed = state->buffer_count > 0;
}

static bool overlaps(const struct pending_transfer *pending, const char *address, size_t bytes)
{
    return pending->own_ldm && ranges_overlap(pending->transfer.ldm, pending->ldm_bytes, address, bytes);
}

void pending_unmark(struct transfer_state *state, struct pending_transfer *gone)
{
    bool is_indexed = state->overlapping ? uses_index(state) : state->is_indexed;
    gone->own_ldm = false;
    state->buffer_count--;
    marks_change(gone->transfer.ldm, gone->ldm_bytes, 0, MARK_PENDING);
    if (is_indexed) {
        remove_from_index(state, gone);
        return;
    }
    for (int i = 0; state->overlapping && i < state->word_count; i++) {
        for (struct pending_transfer *pending = state->words[i].first; pending; pending = pending->next) {
            if (overlaps(pending, gone->transfer.ldm, gone->ldm_bytes)) {
                marks_change(pending->transfer.ldm, pending->ldm_bytes, MARK_PENDING, 0);
            }
        }
    }
}

static struct pending_transfer *search(const struct transfer_state *state, const char *address, size_t bytes,
                                       bool writes, uint64_t fence)
{
    for (int i = state->word_count; i-- > 0;) {
        for (struct pending_transfer *pending = state->words[i].first; pending; pending = pending->next) {
            if ((writes || pending_is_get(pending)) && pending->serial >= fence &&
                overlaps(pending, address, bytes)) {
                return pending;
            }
        }
    }
    return NULL;
}

struct pending_transfer *pending_conflict(struct transfer_state *state, const char *address, size_t bytes,
                                          bool writes, uint64_t fence)
{
    if (!uses_index(state)) {
        return search(state, address, bytes, writes, fence);
    }
    const struct pending_cell *cell = cell_at(state, address);
    for (size_t left = words_in(address, bytes); left; left--, cell++) {
        for (int is_get = !writes; is_get < 2; is_get++) {
            if (cell->count[is_get] && !cell->newest[is_get]) {
                return search(state, address, bytes, writes, fence);
            }
            if (cell->count[is_get] && cell->newest[is_get]->serial >= fence) {
                return cell->newest[is_get];
            }
        }
    }
    return NULL;
}

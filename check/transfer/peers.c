#include "check/transfer/peers.h"

#include "check/transfer/completion.h"

#include <string.h>

static struct timestamp release(struct transfer_state *state)
{
    completion_before_release(state, false);
    return clock_release(&state->thread->clock);
}

static void acquire_from(struct transfer_state *state, struct transfer_state *other)
{
    struct timestamp released = release(other);
    clock_acquire(&state->thread->clock, released);
    vector_clock_unref(released.vector);
}

static void mark_written(const struct piece *piece, void *unused)
{
    (void)unused;
    marks_set_written(piece->ldm, piece->bytes, true);
}

void peers_deliver(struct transfer_state *issuer, const struct transfer *transfer)
{
    const struct core *core = issuer->core;
    bool is_rma_get = transfer_is_rma(transfer) && transfer_is_get(transfer);
    if (!is_rma_get) {
        transfer_visit(core, transfer, mark_written, NULL);
    }
    struct timestamp sent = release(issuer);
    for (uint64_t rest = transfer->peers; rest;) {
        struct transfer_state *peer = issuer->peers[cores_take(&rest)];
        if (transfer->remote_reply) {
            marks_set_written(core_translate(core, transfer->remote_reply, peer->core), WORD_BYTES, true);
        }
        if (peer == issuer) {
            continue;
        }
        if (is_rma_get && transfer->bytes <= FLAG_BYTES) {
            acquire_from(issuer, peer);
        }
        struct timestamp *arrival = &peer->arrivals[core->number];
        vector_clock_unref(arrival->vector);
        *arrival = sent;
        vector_clock_ref(sent.vector);
        peer->senders |= core_bit(core->number);
    }
    vector_clock_unref(sent.vector);
}

void peers_acquire(struct transfer_state *state)
{
    while (state->senders) {
        struct timestamp *arrival = &state->arrivals[cores_take(&state->senders)];
        clock_acquire(&state->thread->clock, *arrival);
        vector_clock_unref(arrival->vector);
        arrival->vector = NULL;
    }
}

void peers_see_flag(struct transfer_state *state, const char *address)
{
    uint64_t value;
    memcpy(&value, address - (uintptr_t)address % sizeof value, sizeof value);
    if (address == state->flag && value == state->flag_value) {
        return;
    }
    state->flag = address;
    state->flag_value = value;
    for (int number = 0; number < CHIP_CORES; number++) {
        if (state->peers[number] != state) {
            acquire_from(state, state->peers[number]);
        }
    }
}

bool peers_own(const char *address)
{
    const struct core *owner = this_chip->features & CHIP_HAS_RMA ? core_owning(address) : NULL;
    return owner && owner != this_core && ldm_region_of(owner, address) != LDM_NONE;
}

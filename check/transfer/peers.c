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

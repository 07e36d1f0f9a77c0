#include "check/transfer/peers.h"

#include "check/base/content.h"
#include "check/race/report.h"
#include "check/transfer/completion.h"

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

void peers_reach(const char *address)
{
    const struct core *owner = core_owning(address);
    if (!owner || *marks_at(address) & MARK_SHARED) {
        return;
    }
    marks_change(address, 1, MARK_SHARED, 0);
    /* The cores run one program, so their own accesses to the object are worth recording from now on. */
    for (int number = 0; number < CHIP_CORES; number++) {
        const struct core *core = owner->group->cores[number];
        const struct ldm_object *object = ldm_object_at(core, core_translate(owner, address, core));
        if (object && object->bytes && (core == owner || !(*marks_at(object->address) & MARK_SHARED))) {
            marks_change(object->address, object->bytes, MARK_SHARED, 0);
        }
    }
}

void peers_check_first_access(const struct transfer_state *state, const struct checked_access *access)
{
    const struct core *owner = core_owning(access->address);
    uint8_t tag = tag_at(access->address);
    bool may_poll = !access->writes && access->flags & (SWEMU_ACCESS_VOLATILE | SWEMU_ACCESS_WAIT);
    if (owner->group != state->core->group || tag >= TAG_PRIVATE || may_poll ||
        access->flags & SWEMU_ACCESS_ATOMIC || history_last_write(&race_history, access->address)->epoch) {
        return;
    }
    const struct local_access *first = &state->peers[owner->number]->remote->first_accesses[tag];
    int thread = thread_in(owner->group, owner->number);
    struct timestamp now = state->thread->clock.now;
    if (!ranges_overlap(first->address, first->bytes, access->address, access->bytes) ||
        !(first->writes || access->writes) || first->epoch <= now.vector->epochs[thread]) {
        return;
    }
    /* Both reach one variable, so both are taken to be volatile if one is. */
    unsigned flags = access->flags & SWEMU_ACCESS_VOLATILE ? ACCESS_VOLATILE : 0;
    race_report(
        &race_history,
        &(struct shared_access){
            .site = access->site, .timestamp = now, .flags = flags | (access->writes ? ACCESS_WRITES : 0)},
        &(struct shadow_state){
            .site = first->site, .thread = thread, .flags = flags | (first->writes ? ACCESS_WRITES : 0)},
        access->address,
        access->writes && first->writes &&
            content_is_there(access->content,
                             (struct address_range){access->address, access->address + access->bytes},
                             access->address, access->bytes));
}

void peers_see_flag(struct transfer_state *state, const char *address)
{
    const struct core *owner = core_owning(address);
    if (owner != state->core) {
        peers_reach(address);
    }
    if (history_last_write(state->thread->history, address)->epoch) {
        history_acquire(state->thread->history, &state->thread->clock, address);
    } else if (owner != state->core && owner->group == state->core->group) {
        /* The owner's store may have come before the mark, or a transfer may have set the flag. */
        acquire_from(state, state->peers[owner->number]);
    }
}

bool peers_own(const char *address)
{
    const struct core *owner = this_chip->features & CHIP_HAS_RMA ? core_owning(address) : NULL;
    /* A peer that has not started has no regions yet, but its slot is laid out as this core's. */
    return owner && owner != this_core &&
           (ldm_region_of(owner, address) != LDM_NONE ||
            ldm_region_of(this_core, core_translate(owner, address, this_core)) != LDM_NONE);
}

#include "check/race/master.h"

#include "check/shadow/marks.h"
#include "engine/events.h"

_Thread_local uintptr_t swemu_check_watch;

void master_watch(const struct group_state *state)
{
    /* While the cores are idle, only accesses to their LDM through h2ldm matter. */
    swemu_check_watch = state->running
                            ? UINTPTR_MAX
                            : (uintptr_t)slots.base + __atomic_load_n(&slots.bytes, __ATOMIC_RELAXED);
}

void master_log_add(struct master_log *log, struct master_entry entry)
{
    size_t written = atomic_load_explicit(&log->written, memory_order_relaxed);
    log->entries[written % MASTER_LOG_ENTRIES] = entry;
    atomic_store_explicit(&log->written, written + 1, memory_order_release);

    log->has_waited |= entry.flags & SWEMU_ACCESS_WAIT;
    /* A wait must acquire from the write that it saw, and not from a later one, so it is replayed at
     * once. */
    if (entry.flags & SWEMU_ACCESS_WAIT ||
        written + 1 - atomic_load_explicit(&log->read, memory_order_acquire) == MASTER_LOG_ENTRIES) {
        serial_lock_borrow();
        master_catch_up(log);
        serial_lock_return();
    }
}

/* Marks LDM that the master accesses as shared. Returns whether it belongs to this group. */
static bool share_ldm(struct group_state *state, const struct master_entry *entry)
{
    const struct core *core = core_owning(entry->address);
    if (!core || core->group != state->group || entry->bytes > this_chip->ldm_bytes) {
        return false;
    }
    if (entry->act == MASTER_POLLS && !(*marks_at(entry->address) & MARK_SHARED)) {
        /* The word was not marked, so the core's store to it may have skipped the hook. */
        clock_order(state->clocks[core->number], &state->master);
    }
    marks_change(entry->address, entry->bytes, MARK_SHARED, entry->act == MASTER_WRITES ? MARK_UNWRITTEN : 0);
    return true;
}

static void replay(struct group_state *state, const struct master_entry *entry)
{
    if ((in_slots(entry->address) && !share_ldm(state, entry)) || !state->running) {
        return;
    }
    if (entry->act == MASTER_ALLOCATES) {
        history_forget(&state->history, entry->address, entry->bytes);
    } else if (entry->act == MASTER_POLLS) {
        history_acquire(&state->history, &state->master, entry->address);
    } else {
        struct checked_access access = {.address = entry->address,
                                        .bytes = entry->bytes,
                                        .flags = entry->flags,
                                        .writes = entry->act == MASTER_WRITES,
                                        .site = entry->site};
        if (access.flags & SWEMU_ACCESS_ATOMIC) {
            race_update(&state->history, &state->master, &access);
        } else {
            race_record(&state->history, &state->master, &access);
        }
    }
}

void master_catch_up(struct master_log *log)
{
    size_t written = atomic_load_explicit(&log->written, memory_order_acquire);
    size_t read = atomic_load_explicit(&log->read, memory_order_relaxed);
    if (read == written) {
        return;
    }
    for (; read != written; read++) {
        replay(log->state, &log->entries[read % MASTER_LOG_ENTRIES]);
    }
    atomic_store_explicit(&log->read, read, memory_order_release);
}

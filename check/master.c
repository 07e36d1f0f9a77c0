#include "check/master.h"

#include "check/agent.h"
#include "check/race.h"
#include "engine/events.h"

_Thread_local uintptr_t swemu_check_watch;

void master_watch(const struct team *team)
{
    /* With the cores at rest, only h2ldm matters. */
    swemu_check_watch =
        team->running ? UINTPTR_MAX : (uintptr_t)slots.base + __atomic_load_n(&slots.bytes, __ATOMIC_RELAXED);
}

void master_log(struct master_entry entry)
{
    if ((uintptr_t)entry.address >= swemu_check_watch || !this_group) {
        return;
    }
    struct team *team = this_group->listener_data;
    struct master_log *log = &team->log;
    size_t written = atomic_load_explicit(&log->written, memory_order_relaxed);
    log->entries[written % MASTER_LOG_ENTRIES] = entry;
    atomic_store_explicit(&log->written, written + 1, memory_order_release);

    log->has_waited |= entry.flags & SWEMU_ACCESS_WAIT;
    /* A wait must learn from the write that it saw, and not from a later one. */
    if (entry.flags & SWEMU_ACCESS_WAIT ||
        written + 1 - atomic_load_explicit(&log->read, memory_order_acquire) == MASTER_LOG_ENTRIES) {
        serial_lock_borrow();
        master_catch_up(team);
        serial_lock_return();
    }
}

/* Returns whether the address belongs to this team. */
static bool share_ldm(struct team *team, const struct master_entry *entry)
{
    const struct core *core = core_owning(entry->address);
    if (!core || core->group != team->group || entry->bytes > this_chip->ldm_bytes) {
        return false;
    }
    if (entry->act == MASTER_POLLS && !(*marks_at(entry->address) & MARK_SHARED)) {
        /* The core's store may have passed unseen. */
        struct moment now = clock_release(&agent_of(core)->clock);
        clock_acquire(&team->master, now);
        knowledge_drop(now.knowledge);
    }
    marks_change(entry->address, entry->bytes, MARK_SHARED, entry->act == MASTER_WRITES ? MARK_UNWRITTEN : 0);
    return true;
}

static void replay(struct team *team, const struct master_entry *entry)
{
    if ((in_slots(entry->address) && !share_ldm(team, entry)) || !team->running) {
        return;
    }
    if (entry->act == MASTER_ALLOCATES) {
        history_forget(&team->history, entry->address, entry->bytes);
    } else if (entry->act == MASTER_POLLS) {
        history_learn(&team->history, &team->master, entry->address);
    } else {
        struct access access = {.address = entry->address,
                                .bytes = entry->bytes,
                                .flags = entry->flags,
                                .writes = entry->act == MASTER_WRITES,
                                .site = entry->site};
        if (access.flags & SWEMU_ACCESS_ATOMIC) {
            race_update(&team->history, &team->master, &access);
        } else {
            race_record(&team->history, &team->master, &access);
        }
    }
}

void master_catch_up(struct team *team)
{
    struct master_log *log = &team->log;
    size_t written = atomic_load_explicit(&log->written, memory_order_acquire);
    size_t read = atomic_load_explicit(&log->read, memory_order_relaxed);
    if (read == written) {
        return;
    }
    for (; read != written; read++) {
        replay(team, &log->entries[read % MASTER_LOG_ENTRIES]);
    }
    atomic_store_explicit(&log->read, read, memory_order_release);
}

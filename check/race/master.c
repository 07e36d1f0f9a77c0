#include "check/race/master.h"

#include "check/base/gaps.h"
#include "check/race/threads.h"
#include "check/shadow/marks.h"
#include "engine/events.h"
#include "engine/group.h"
#include "engine/host/lock.h"
#include "engine/wait.h"

enum {
    ROUNDS_AHEAD = 4096, /* of turns for each core */
};

_Thread_local uintptr_t swemu_check_watch;
atomic_bool master_has_stored;
static struct master_log *logs[CHIP_MOST_GROUPS];

void master_log_start(struct master_log *log, struct group_state *state)
{
    log->state = state;
    shadow_start(&log->stores);
    logs[state->group->number] = log;
}

static bool drives_cores(const struct group_state *leader)
{
    for (int number = 0; number < CHIP_MOST_GROUPS && race_groups[number]; number++) {
        if (race_groups[number]->running && race_groups[number]->leader == leader) {
            return true;
        }
    }
    return false;
}

void master_watch(const struct group_state *state)
{
    /* While the cores are idle, only accesses to their LDM through h2ldm matter. */
    swemu_check_watch = drives_cores(state->leader)
                            ? UINTPTR_MAX
                            : (uintptr_t)slots.base + __atomic_load_n(&slots.bytes, __ATOMIC_RELAXED);
}

/* The cores may be waiting for the master, so their turns are counted. */
static void run_cores_ahead(const struct master_log *log, int rounds)
{
    for (int round = 0; round < rounds && group_unfinished(log->state->group); round++) {
        poll_turn();
    }
}

/* To run the cores while their master is merely slow would make the findings depend on its speed. Checked
 * code has a wait point in each loop that sleeps until a flag is set, so its other sleeps are no sign of a
 * wait. */
bool master_is_overtaken(struct group *leader, enum absence absence)
{
    struct master_log *log = logs[leader->number];
    if (absence == ABSENCE_OVERDUE) {
        master_order_lost();
    }
    bool is_overtaken = absence == ABSENCE_WAITS || gaps_has(GAP_NO_FIXED_ORDER) ||
                        (absence == ABSENCE_NAPS && !atomic_load(&log->is_checked));
    if (is_overtaken) {
        atomic_store(&log->is_overtaken, true);
    }
    return is_overtaken;
}

void master_order_lost(void)
{
    gaps_note(GAP_NO_FIXED_ORDER);
}

/* The master is back, and its stores must not meet cores that run beside it. */
static void take_cores_back(struct master_log *log)
{
    atomic_store(&log->is_overtaken, false);
    group_recall(log->state->group);
    run_cores_ahead(log, ROUNDS_AHEAD);
}

static bool is_store(const struct master_entry *entry)
{
    return entry->act == MASTER_WRITES || entry->act == MASTER_ALLOCATES;
}

void master_log_add(struct master_log *log, struct master_entry entry)
{
    if (atomic_load_explicit(&log->is_overtaken, memory_order_relaxed)) {
        take_cores_back(log);
    }
    size_t written = atomic_load_explicit(&log->written, memory_order_relaxed);
    log->entries[written % MASTER_LOG_ENTRIES] = entry;
    atomic_store_explicit(&log->written, written + 1, memory_order_release);

    if (is_store(&entry)) {
        atomic_store_explicit(&master_has_stored, true, memory_order_release);
    }
    log->has_waited |= entry.flags & SWEMU_ACCESS_WAIT;
    /* A wait must acquire from the write that it saw, and not from a later one, so it is replayed at
     * once. */
    bool is_full = written + 1 - atomic_load_explicit(&log->read, memory_order_acquire) == MASTER_LOG_ENTRIES;
    if (entry.flags & SWEMU_ACCESS_WAIT || is_full) {
        serial_lock_borrow();
        master_catch_up(log);
        serial_lock_return();
    } else if (written + 2 - atomic_load_explicit(&log->read, memory_order_relaxed) == MASTER_LOG_ENTRIES) {
        /* The cores run before a full log is replayed. Those that are left are most likely waiting for the
         * master, so they get only one turn the next time. */
        run_cores_ahead(log, log->has_filled ? 1 : ROUNDS_AHEAD);
        log->has_filled = true;
    }
}

void master_allocated(struct master_log *log, const char *block, size_t bytes)
{
    if (log && (uintptr_t)block < swemu_check_watch) {
        master_log_add(log, (struct master_entry){block, bytes, NULL, MASTER_ALLOCATES, 0});
    } else if (group_numbered(0) && threads_exist()) {
        /* The history may hold another master's kernel, which had a block at this address. */
        serial_lock_borrow();
        history_forget(&race_history, block, bytes);
        serial_lock_return();
    }
}

/* Marks LDM that the master accesses as shared. Returns whether it belongs to a group that it drives. */
static bool share_ldm(struct group_state *state, const struct master_entry *entry)
{
    const struct core *core = core_owning(entry->address);
    if (!core || race_groups[core->group->number]->leader != state || entry->bytes > this_chip->ldm_bytes) {
        return false;
    }
    if (entry->act == MASTER_POLLS && !(*marks_at(entry->address) & MARK_SHARED)) {
        /* The word was not marked, so the core's store to it may have skipped the hook. */
        clock_order(race_groups[core->group->number]->clocks[core->number], &state->master);
    }
    marks_change(entry->address, entry->bytes, MARK_SHARED, entry->act == MASTER_WRITES ? MARK_UNWRITTEN : 0);
    return true;
}

static void replay(struct group_state *state, const struct master_entry *entry)
{
    if ((in_slots(entry->address) && !share_ldm(state, entry)) || !drives_cores(state)) {
        return;
    }
    if (entry->act == MASTER_ALLOCATES) {
        history_forget(&race_history, entry->address, entry->bytes);
    } else if (entry->act == MASTER_POLLS) {
        history_acquire(&race_history, &state->master, entry->address);
    } else {
        struct checked_access access = {.address = entry->address,
                                        .bytes = entry->bytes,
                                        .flags = entry->flags,
                                        .writes = entry->act == MASTER_WRITES,
                                        .site = entry->site};
        if (access.flags & SWEMU_ACCESS_ATOMIC) {
            race_update(&race_history, &state->master, &access);
        } else {
            race_record(&race_history, &state->master, &access);
        }
    }
}

void master_catch_up(struct master_log *log)
{
    log = logs[log->state->leader->group->number];
    threads_catch_up();
    size_t written = atomic_load_explicit(&log->written, memory_order_acquire);
    size_t read = atomic_load_explicit(&log->read, memory_order_relaxed);
    if (read == written) {
        return;
    }
    race_settle(&race_history);
    for (; read != written; read++) {
        replay(log->state, &log->entries[read % MASTER_LOG_ENTRIES]);
    }
    log->scanned = read;
    shadow_clear(&log->stores);
    atomic_store_explicit(&log->read, read, memory_order_release);
}

void master_scan_logs(const char *address, size_t bytes)
{
    for (int number = 0; number < CHIP_MOST_GROUPS && logs[number]; number++) {
        struct master_log *log = logs[number];
        size_t written = atomic_load_explicit(&log->written, memory_order_acquire);
        for (; log->scanned != written; log->scanned++) {
            const struct master_entry *entry = &log->entries[log->scanned % MASTER_LOG_ENTRIES];
            if (is_store(entry)) {
                shadow_set(&log->stores, entry->address, entry->bytes, 1);
            }
        }
        if (log->stores.used_count &&
            (shadow_get(&log->stores, address) || shadow_get(&log->stores, address + bytes - 1))) {
            master_catch_up(log);
        }
    }
}

/* The checker's listener: it sets up each part's state, and passes the engine's events on to the parts. */
#include "check/base/cause.h"
#include "check/base/coverage.h"
#include "check/base/findings.h"
#include "check/base/gaps.h"
#include "check/base/storage.h"
#include "check/race/cache.h"
#include "check/race/order.h"
#include "check/race/report.h"
#include "check/state.h"
#include "check/transfer/arrival.h"
#include "check/transfer/completion.h"
#include "check/transfer/hazard.h"
#include "check/transfer/issue.h"
#include "check/transfer/lifetime.h"
#include "check/transfer/overread.h"
#include "check/transfer/peers.h"
#include "engine/events.h"
#include "engine/group.h"
#include "engine/host/lock.h"
#include "engine/process.h"
#include "engine/wait.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    ROUNDS_AT_EXIT = 1 << 16, /* of turns for each core; the kernel may be endless */
};

static struct checked_group *groups[CHIP_MOST_GROUPS];
static atomic_bool faulted;
static bool overflowed; /* the fault is one that a leak may explain */
static bool deadlocked;
static pid_t owner;

/* Runs at exit. Cores run only while the master waits, so a master that never does would end with nothing
 * checked. */
static void let_kernel_run(void)
{
    const struct checked_group *checked = this_core ? NULL : checked_group(this_group);
    if (!checked || checked->log.has_waited || getpid() != owner) {
        return;
    }
    int64_t deadline = now_nanoseconds() + process_patience();
    for (int round = 0; round < ROUNDS_AT_EXIT && group_unfinished(this_group) && !faulted; round++) {
        if (now_nanoseconds() > deadline) {
            master_order_lost();
            return;
        }
        poll_turn();
    }
}

/* A race between a core's get and another core's write may be on bytes that the first never uses. */
static void on_conflict(struct access_history *history, const struct shared_access *access,
                        const struct shadow_state *earlier, const char *address, bool same_value)
{
    bool gets_now = (access->flags & (ACCESS_DMA | ACCESS_WRITES)) == ACCESS_DMA;
    bool got_earlier = (earlier->flags & (ACCESS_DMA | ACCESS_WRITES)) == ACCESS_DMA;
    int reader = gets_now ? access->timestamp.thread : earlier->thread;
    int writer = gets_now ? earlier->thread : access->timestamp.thread;
    struct overread_race race = {.get_site = gets_now ? access->site : earlier->site,
                                 .address = address,
                                 .write_site = gets_now ? earlier->site : access->site,
                                 .writer = writer % THREADS,
                                 .is_put = access->flags & earlier->flags & ACCESS_DMA};
    if (!(gets_now || got_earlier) || reader == writer || race.writer == THREAD_MASTER ||
        !overread_defers(groups[reader / THREADS]->transfers[reader % THREADS], race)) {
        race_report(history, access, earlier, address, same_value);
    }
}

static void start(void)
{
    owner = getpid();
    marks_start();
    findings_start();
    race_history.conflict = on_conflict;
    history_start(&race_history);
    cache_start();
    atexit(let_kernel_run);
}

static bool fault(const struct finding *finding)
{
    overflowed = finding->kind == KIND_LDM_OVERFLOW;
    deadlocked = finding->kind == KIND_DEADLOCK;
    faulted = true;
    return findings_add_fault(finding);
}

static void finish(void)
{
    for (int number = 0; number < this_chip->groups; number++) {
        struct checked_group *checked = groups[number];
        if (checked && !faulted) {
            master_catch_up(&checked->log);
        }
        for (int i = 0; checked && i < CHIP_CORES; i++) {
            if (!faulted && !checked->state.running) {
                message_check_unread(&checked->inboxes[SWEMU_ROW][i], SWEMU_ROW,
                                     checked->state.group->cores[i]);
                message_check_unread(&checked->inboxes[SWEMU_COLUMN][i], SWEMU_COLUMN,
                                     checked->state.group->cores[i]);
            }
            if (faulted ? overflowed : !checked->state.running) {
                objects_check_leaks(&checked->cores[i].objects);
            }
            if (deadlocked) {
                arrival_report_lost(checked->transfers[i]);
            }
            overread_finish(checked->transfers[i]);
        }
    }
    if (!faulted) {
        race_report_volatiles();
    }
    lifetime_finish();
    causes_finish();
    findings_finish();
}

static void group_created(struct group *group)
{
    struct checked_group *checked = storage_reserve(sizeof *checked);
    struct group_state *state = race_groups[group->number] = &checked->state;
    state->group = group;
    state->leader = state;
    master_log_start(&checked->log, state);
    clock_start(&state->master, thread_in(group, THREAD_MASTER));
    for (int i = 0; i < CHIP_CORES; i++) {
        struct checked_core *self = group->cores[i]->listener_data = &checked->cores[i];
        self->thread.history = &race_history;
        clock_start(&self->thread.clock, thread_in(group, i));
        self->objects.core = group->cores[i];
        self->transfers = (struct transfer_state){.core = group->cores[i],
                                                  .thread = &self->thread,
                                                  .objects = &self->objects,
                                                  .remote = &self->remote,
                                                  .master = &checked->log,
                                                  .peers = checked->transfers};
        state->clocks[i] = &self->thread.clock;
        checked->transfers[i] = &self->transfers;
    }
    group->listener_data = groups[group->number] = checked;
    master_watch(state);
}

static struct transfer_state *transfers_of(const struct core *core)
{
    return &checked_core(core)->transfers;
}

/* For an event that may order threads, or record accesses other than the running core's loads and stores. */
static struct transfer_state *settled_transfers_of(const struct core *core)
{
    race_settle(&race_history);
    return transfers_of(core);
}

static void core_pauses(struct core *core)
{
    (void)core;
    race_settle(&race_history);
}

static void spawn(struct group *group, uint64_t cores, void *kernel, bool resident, site_t site)
{
    (void)resident;
    struct checked_group *checked = checked_group(group);
    order_spawn(&checked->log, cores, site);
    coverage_check_master(site);
    bool unchecked = coverage_check(kernel, site, THREAD_MASTER) != COVERAGE_CHECKED;
    while (cores) {
        const struct core *core = group->cores[cores_take(&cores)];
        coverage_set_unchecked(core, unchecked);
        checked_core(core)->thread.lock = NULL;
    }
}

static void join(struct group *group, uint64_t cores, site_t site)
{
    (void)site;
    struct checked_group *checked = checked_group(group);
    order_join(&checked->log, cores);
    if (!checked->state.running) {
        for (int i = 0; i < CHIP_CORES; i++) {
            remote_clear(checked->transfers[i]);
            arrival_forget(checked->transfers[i], group->cores[i]->slot, slots.stride_bytes);
            overread_finish(checked->transfers[i]);
        }
    }
}

static void kernel_begin(struct core *core)
{
    remote_watch(transfers_of(core), core->kernel);
}

static void kernel_end(struct core *core)
{
    hazard_kernel_end(settled_transfers_of(core));
}

static void object_created(struct core *core, const struct ldm_object *object)
{
    objects_created(&checked_core(core)->objects, object, checked_group(core->group)->state.spawns);
    if (object->bytes) {
        remote_object_created(transfers_of(core), object);
    }
}

static void object_destroyed(struct core *core, const struct ldm_object *object, site_t site)
{
    struct checked_core *self = checked_core(core);
    if (object->bytes && self->transfers.word_count) {
        release_log_settle();
        hazard_object_destroyed(&self->transfers, object, site);
    }
    if (object->bytes && self->remote.count) {
        remote_object_destroyed(&self->transfers, object);
    }
    arrival_forget(&self->transfers, object->address, object->bytes);
    objects_destroyed(&self->objects, object, site);
}

static void ldm_written(struct core *core, void *address, size_t bytes)
{
    if (core_owning(address) == core) {
        marks_set_written(address, bytes, true);
    }
}

static void on_issue(struct core *core, struct transfer *transfer)
{
    issue_transfer(settled_transfers_of(core), transfer);
}

static void on_move(struct core *core, struct transfer *transfer)
{
    completion_moving(settled_transfers_of(core), transfer);
}

static void on_reply(struct core *core, struct transfer *transfer, enum reply_cause cause)
{
    completion_replied(settled_transfers_of(core), transfer, cause);
}

static void on_fence(struct core *core, site_t site)
{
    (void)site;
    completion_fence(settled_transfers_of(core));
}

static void waited(struct core *core, const volatile void *word, int64_t wanted, site_t site)
{
    hazard_see_reply(settled_transfers_of(core), word, wanted, site);
}

static bool keeps_turn(struct core *core)
{
    return race_keeps_turn(&checked_core(core)->thread);
}

static void barrier_arrived(struct core *core, site_t site)
{
    remote_watch(settled_transfers_of(core), site);
    checked_core(core)->thread.lock = NULL;
    completion_before_release(transfers_of(core), true);
}

static struct timestamp stamp_messages(struct core *core, bool is_batch)
{
    completion_before_release(settled_transfers_of(core), false);
    return message_stamp_now(&checked_core(core)->thread.clock, is_batch);
}

static void batch_begun(struct core *core, enum swemu_direction direction)
{
    struct timestamp *batch = &checked_core(core)->batches[direction];
    vector_clock_unref(batch->vector); /* a cancelled kernel leaves its batch unsent */
    *batch = stamp_messages(core, true);
}

/* What the receivers have no room for would wait in the sender's buffer, which both directions share. */
static void check_depth(const struct core *sender)
{
    size_t waiting = 0;
    for (int direction = SWEMU_ROW; direction <= SWEMU_COLUMN; direction++) {
        waiting += message_excess(checked_group(sender->group)->inboxes[direction], direction,
                                  checked_core(sender)->receivers[direction]);
    }
    if (waiting > SW26010_SEND_BUFFER_MESSAGES) {
        gaps_note(GAP_DEEP_QUEUES);
    }
}

static void on_put(struct core *core, enum swemu_direction direction, uint64_t receivers, site_t site)
{
    struct checked_core *self = checked_core(core);
    struct inbox *inboxes = checked_group(core->group)->inboxes[direction];
    size_t batched = (size_t)(swemu_ports.out[direction].next - swemu_ports.out[direction].unsent);
    if (!batched) {
        message_put(inboxes, (struct message_stamp){stamp_messages(core, false), site, 1}, receivers);
        return;
    }
    message_put(inboxes, (struct message_stamp){self->batches[direction], site, batched}, receivers);
    self->batches[direction].vector = NULL;
    self->receivers[direction] = receivers;
    if (!gaps_has(GAP_DEEP_QUEUES)) {
        check_depth(core);
    }
}

static void on_get(struct core *core, enum swemu_direction direction, site_t site)
{
    (void)site;
    release_log_settle();
    message_got(&checked_group(core->group)->inboxes[direction][core->number],
                &checked_core(core)->thread.clock);
}

__attribute__((noinline)) static void record_atomic(struct thread_clock *clock, const char *word, int bytes,
                                                    site_t site)
{
    race_update(
        &race_history, clock,
        &(struct checked_access){
            .address = word, .bytes = bytes, .flags = SWEMU_ACCESS_ATOMIC, .writes = true, .site = site});
}

static void atomic_of_master(const char *word, int bytes, site_t site)
{
    struct checked_group *checked = checked_group(this_group);
    if (checked && race_is_running()) {
        master_catch_up(&checked->log);
        master_catch_up_on(word, bytes);
        record_atomic(&checked->state.master, word, bytes, site);
    }
}

static void atomic(struct core *core, volatile void *word, int bytes, site_t site)
{
    if (!core) {
        atomic_of_master((const char *)word, bytes, site);
        return;
    }
    struct thread_state *thread = &checked_core(core)->thread;
    race_take_turns(thread, site);
    completion_before_release(transfers_of(core), false);
    race_note_atomic(thread, word);
    master_catch_up_on((const char *)word, bytes);
    if (!race_repeat_release((const char *)word, bytes, site, ACCESS_ATOMIC)) {
        record_atomic(&thread->clock, (const char *)word, bytes, site);
    }
}

static void signal_sent(struct core *core, site_t site)
{
    (void)site;
    completion_before_release(settled_transfers_of(core), false);
}

static void signal_handled(struct core *sender, bool finished)
{
    order_signal(&checked_group(sender->group)->log, sender, finished);
}

static const struct listener checker = {
    .mode = "check",
    .body = SWEMU_BODY_CHECKED,
    .exact_messages = EXACT_MESSAGES,
    .start = start,
    .finish = finish,
    .fault = fault,
    .group_created = group_created,
    .spawn = spawn,
    .join = join,
    .signal_handled = signal_handled,
    .core_pauses = core_pauses,
    .master_absent = master_is_overtaken,
    .order_lost = master_order_lost,
    .kernel_begin = kernel_begin,
    .kernel_end = kernel_end,
    .object_created = object_created,
    .object_destroyed = object_destroyed,
    .ldm_written = ldm_written,
    .transfer_issued = on_issue,
    .transfer_moving = on_move,
    .transfer_replied = on_reply,
    .transfer_fence = on_fence,
    .keeps_turn = keeps_turn,
    .waited = waited,
    .barrier_arrived = barrier_arrived,
    .barrier_met = order_barrier,
    .groups_met = order_groups,
    .peer_reached = peers_reach,
    .cache_flushed = cache_flushed,
    .memory_uncached = cache_set_uncached,
    .batch_begun = batch_begun,
    .message_put = on_put,
    .message_got = on_get,
    .atomic = atomic,
    .signal_sent = signal_sent,
};

__attribute__((constructor(LISTENER_PRIORITY))) static void offer(void)
{
    listener_offer(&checker);
}

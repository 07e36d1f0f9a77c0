/* The timing model's handlers for the engine's events, and the hooks of abi/profile_hooks.h.
 *
 * The engine delivers replies and messages at any convenient moment. The model computes when each would
 * arrive on the machine. When a core reads one, its clock advances to that time if it is earlier. */
#include "engine/events.h"
#include "engine/group_table.h"
#include "engine/host/lock.h"
#include "profile/core/call.h"
#include "profile/core/counters.h"
#include "profile/master/flags.h"
#include "profile/master/threads.h"
#include "profile/master/timers.h"
#include "profile/mpi/calls.h"
#include "profile/record.h"
#include "profile/sw26010/mesh.h"
#include "profile/sw26010/replay.h"
#include "profile/sw26010pro/data_cache.h"
#include "profile/sw26010pro/rma.h"

#include <sys/param.h>

enum {
    BURST_ACCESSES = 64,
    BURST_CYCLES = 512,
    LONGEST_FLAG_BYTES = 32, /* of a put that may carry flags for the master */
};

_Thread_local struct swemu_meter swemu_meter;

static atomic_bool master_writes_flags;
static atomic_bool master_reads_ldm;

static int choose(struct group *group, uint64_t ready)
{
    int number = clock_choose(group, replay_before_switch(group, ready));
    counters_switch(clock_of(group->cores[number]));
    return number;
}

static void kernel_begin(struct core *core)
{
    call_kernel_begin(core);
    mesh_time_begin(core);
    data_cache_begin_kernel(core);
}

static void kernel_end(struct core *core)
{
    call_kernel_end(core);
    data_cache_end_kernel(core);
}

/* ---- LDM ---- */

static bool is_charged(const struct core *core, const struct ldm_object *object)
{
    return !(object->variable && object->variable->flags & SWEMU_VARIABLE_FREE) &&
           ldm_region_of(core, object->address) != LDM_NONE;
}

static void object_created(struct core *core, const struct ldm_object *object)
{
    struct core_clock *clock = clock_of(core);
    if (is_charged(core, object)) {
        objects_add(&clock->objects, object);
        if (clock->kernel) {
            stats_note_usage(clock->kernel, ldm_usage_of(core), &clock->objects);
        }
    }
}

static void object_destroyed(struct core *core, const struct ldm_object *object, site_t site)
{
    (void)site;
    if (is_charged(core, object)) {
        objects_remove(&clock_of(core)->objects, object);
    }
}

/* ---- Transfers ---- */

static ticks_t done_time(const struct transfer *transfer)
{
    return (uintptr_t)transfer->listener_data;
}

static void set_done_time(struct core_clock *clock, struct transfer *transfer, ticks_t done)
{
    transfer->listener_data = (void *)(uintptr_t)done;
    clock->transfers_done = MAX(clock->transfers_done, done);
}

static void transfer_issued(struct core *core, struct transfer *transfer)
{
    struct core_clock *clock = clock_of(core);
    clock->transfers_pending++;
    clock_synchronise(clock);
    if (!clock->kernel) {
        return;
    }
    if (transfer_is_rma(transfer)) {
        set_done_time(clock, transfer, rma_time(clock, transfer));
        clock_count(clock, COUNT_RMAS, transfer->site);
        stats_site(clock->kernel, transfer->site)[COUNT_RMA_BYTES] += transfer->bytes;
        return;
    }
    bool writes = transfer->op == TRANSFER_PUT;
    struct service service = memory_service(transfer);
    ticks_t done =
        memory_transfer(&clock->group->controller, transfer, service.ticks, *clock->now, &clock->port_free);
    set_done_time(clock, transfer, done);

    clock_count(clock, writes ? COUNT_PUTS : COUNT_GETS, transfer->site);
    uint64_t *counts = stats_site(clock->kernel, transfer->site);
    counts[writes ? COUNT_PUT_BYTES : COUNT_GET_BYTES] += transfer->bytes;
    enum refetch refetch = refetch_note(&clock->group->fetches, transfer, core->number);
    counts[COUNT_REFETCHED] += refetch != REFETCH_NONE ? transfer->bytes : 0;
    counts[COUNT_OWN_REFETCHED] += refetch == REFETCH_OWN ? transfer->bytes : 0;
    counts[COUNT_BLOCKS] += service.blocks;
    counts[COUNT_CONTROLLER] += service.ticks;
    counts[COUNT_ALIGNED] += MIN(service.aligned_ticks, service.ticks);
    counts[COUNT_BULK] += service.bulk_ticks;
    if (clock->track) {
        track_add_transfer(clock->track, (struct track_transfer){*clock->now, done, transfer->site,
                                                                 transfer->bytes, writes});
    }
}

static void wake_for_piece(const struct piece *piece, void *context)
{
    const struct transfer *transfer = context;
    char *target = (transfer->op == TRANSFER_PUT) != transfer_is_rma(transfer) ? piece->memory : piece->ldm;
    clock_wake_watchers(clock_of(piece->core)->group, target, piece->bytes, done_time(transfer));
}

/* The entry for that reply word, or a new one. In a full table, the earliest reply is forgotten. */
static struct future_reply *reply_entry(struct core_clock *clock, const volatile void *word)
{
    struct future_reply *oldest = clock->replies;
    for (struct future_reply *reply = clock->replies; reply < clock->replies + clock->reply_count; reply++) {
        if (reply->word == word) {
            return reply;
        }
        oldest = reply->done < oldest->done ? reply : oldest;
    }
    struct future_reply *entry =
        clock->reply_count < FUTURE_REPLIES ? &clock->replies[clock->reply_count++] : oldest;
    *entry = (struct future_reply){word, 0};
    return entry;
}

static void expect_reply(struct core_clock *clock, const volatile void *word, ticks_t done)
{
    if (done > *clock->now) {
        struct future_reply *reply = reply_entry(clock, word);
        reply->done = MAX(reply->done, done);
    }
}

/* A peer that sleeps on the word looks at it again, and its wait then takes it to the reply's time. */
static void reply_to_peers(struct core *core, const struct transfer *transfer)
{
    struct group_clock *group = clock_of(core)->group;
    for (uint64_t peers = transfer->peers; peers;) {
        struct core_clock *peer = &group->clocks[cores_take(&peers)];
        const void *word = core_translate(core, transfer->remote_reply, peer->core);
        expect_reply(peer, word, done_time(transfer));
        const volatile void *watched = watches_word(&group->watches, peer->core->number);
        if (watched == word || !watched) {
            group->asleep &= ~core_bit(peer->core->number);
        }
    }
}

static void transfer_moving(struct core *core, struct transfer *transfer)
{
    if (clock_of(core)->group->asleep && (transfer->op == TRANSFER_PUT || transfer->mode != MODE_PE)) {
        transfer_visit(core, transfer, wake_for_piece, transfer);
    }
    if (transfer->op == TRANSFER_PUT && transfer->mode == MODE_PE && transfer->bytes <= LONGEST_FLAG_BYTES) {
        for (int offset = 0; offset < transfer->bytes; offset += sizeof(uint32_t)) {
            flags_note_write(transfer->memory + offset, (struct flag_write){done_time(transfer), false});
        }
    }
    if (transfer->remote_reply) {
        reply_to_peers(core, transfer);
    }
}

static void transfer_replied(struct core *core, struct transfer *transfer, enum reply_cause cause)
{
    struct core_clock *clock = clock_of(core);
    clock->transfers_pending--;
    if (cause == REPLY_AT_ONCE && clock->kernel) {
        clock->kernel->uncosted = true;
        clock_wait(clock, STATE_DMA, done_time(transfer), transfer->site);
    } else {
        expect_reply(clock, transfer->reply, done_time(transfer));
    }
}

static void wait_for_reply(struct core_clock *clock, const volatile void *word, site_t site)
{
    for (unsigned i = 0; i < clock->reply_count; i++) {
        if (clock->replies[i].word == word) {
            ticks_t done = clock->replies[i].done;
            clock->replies[i] = clock->replies[--clock->reply_count];
            clock_charge(clock);
            clock_wait(clock, STATE_DMA, done, site);
            return;
        }
    }
}

/* ---- Waits ---- */

/* The core has read a word that a transfer or the master may have written. */
static void wait_for_word(struct core_clock *clock, const volatile void *word, site_t site)
{
    wait_for_reply(clock, word, site);
    struct flag_write write =
        LOAD_RELAXED(master_writes_flags) ? flags_last_write(word) : (struct flag_write){0};
    if (write.by_master && write.time > *clock->now) {
        clock_charge(clock);
        clock_await_master(clock, write.time, site);
    }
}

static void note_masters_write(const volatile void *word)
{
    STORE_RELAXED(master_writes_flags, true);
    flags_note_write(word, (struct flag_write){master_time()->now, true});
}

static void waited(struct core *core, const volatile void *word, int64_t wanted, site_t site)
{
    (void)wanted;
    if (core) {
        wait_for_word(clock_of(core), word, site);
    }
}

static void wait_point(struct core *core, enum wait_point kind, const volatile void *word, int64_t wanted,
                       site_t site)
{
    if (!core && !this_kernel) {
        master_turn(word);
    }
    if (!core || !clock_of(core)->kernel) {
        return;
    }
    struct core_clock *clock = clock_of(core);
    if (kind == WAIT_POINT_SPIN && !clock->transfers_pending) {
        mesh_note_poll(core);
        replay_settle(clock);
        clock_charge_at_once(clock);
        clock_sleep(clock, word, wanted, site);
    } else {
        clock_charge(clock);
    }
}

static void atomic(struct core *core, volatile void *word, int bytes, site_t site)
{
    if (!core) {
        if (!this_kernel) {
            note_masters_write(word);
        }
        return;
    }
    struct core_clock *clock = clock_of(core);
    clock_synchronise(clock);
    /* The next store may release a lock, and so is no part of a burst. */
    clock->stored = clock->store_step = 0;
    clock_count(clock, COUNT_ATOMICS, site);
    ticks_t done = *clock->now + memory_atomic(&clock->group->controller, *clock->now);
    clock_wait(clock, STATE_SYNC, done, site);
    clock_wake_watchers(clock->group, word, bytes, done);
    flags_note_write(word, (struct flag_write){done, false});
}

static void barrier_arrived(struct core *core, site_t site)
{
    struct core_clock *clock = clock_of(core);
    clock_charge(clock);
    clock->barrier_site = site;
    clock_count(clock, COUNT_BARRIERS, site);
}

static void barrier_met(struct group *engine_group, uint64_t cores)
{
    struct group_clock *group = engine_group->listener_data;
    refetch_barrier(&group->fetches);
    ticks_t latest = 0;
    for (uint64_t rest = cores; rest;) {
        ticks_t now = group->nows[cores_take(&rest)];
        latest = MAX(latest, now);
    }
    while (cores) {
        struct core_clock *clock = &group->clocks[cores_take(&cores)];
        clock_wait(clock, STATE_SYNC, latest + this_chip->costs->barrier_ticks, clock->barrier_site);
    }
}

/* A barrier of several groups, or of cores and their master, who is then the caller. */
static void groups_met(uint64_t groups, uint64_t cores)
{
    ticks_t latest = 0;
    for (uint64_t rest = groups; rest;) {
        const struct group_clock *group = group_numbered(cores_take(&rest))->listener_data;
        for (uint64_t each = cores; each;) {
            ticks_t now = group->nows[cores_take(&each)];
            latest = MAX(latest, now);
        }
    }
    if (!this_core) {
        master_wait(RANK_KERNELS, latest, NULL);
        call_show_master();
    }
    while (groups) {
        struct group_clock *group = group_numbered(cores_take(&groups))->listener_data;
        for (uint64_t each = cores; each;) {
            struct core_clock *clock = &group->clocks[cores_take(&each)];
            clock_wait(clock, STATE_SYNC, latest, clock->barrier_site);
            clock_await_master(clock, this_core ? 0 : master_time()->now, clock->barrier_site);
        }
    }
}

/* ---- Masters ---- */

static void master_step(enum master_step step)
{
    if (this_kernel) { /* a signal handler */
        return;
    }
    if (step == STEP_ENTER) {
        master_pause();
    } else if (step == STEP_POLL) {
        master_pause_turning();
    } else {
        master_saw_cores(step == STEP_END_POLL ? call_progress() : 0);
        master_resume();
    }
    if (step == STEP_ENTER || step == STEP_POLL) {
        call_show_master();
    }
}

static void masters_meeting(_Atomic uint64_t *latest, bool has_met)
{
    uint64_t known = atomic_load(latest);
    if (has_met) {
        master_wait(RANK_MPI, known, NULL);
    }
    while (!has_met && known < master_time()->now &&
           !atomic_compare_exchange_weak(latest, &known, master_time()->now)) {
    }
}

/* ---- Hooks ---- */

uint64_t *swemu_timed_enter(struct swemu_costs *costs)
{
    if (UNLIKELY(!this_kernel)) {
        data_cache_bypass();
    }
    if (this_core) {
        struct function_counters *latest = costs->counters;
        return latest && latest->kernel == this_kernel ? latest->runs : stats_counters(this_kernel, costs);
    }
    serial_lock_acquire();
    uint64_t *counters = stats_counters(NULL, costs);
    serial_lock_release();
    return counters;
}

void swemu_timed_load(const volatile void *word)
{
    if (this_kernel) {
        if (this_core) {
            wait_for_word(clock_of(this_core), word, CALLER_SITE());
        }
    } else if (!this_core) {
        if (!LOAD_RELAXED(master_reads_ldm) && core_owning(word)) {
            STORE_RELAXED(master_reads_ldm, true);
        }
        master_load(word);
    }
}

/* Evenly spaced stores with little work between them fill an array, and are no flags. While no core sleeps,
 * it is enough to synchronise once for each burst of them. */
static bool continues_burst(struct core_clock *clock, uintptr_t word)
{
    bool is_even = word - clock->stored == clock->store_step;
    clock->store_step = word - clock->stored;
    clock->stored = word;
    return is_even && !clock->group->asleep && swemu_meter.stores > 0 &&
           swemu_meter.loads + swemu_meter.stores < BURST_ACCESSES && swemu_meter.ticks < TICKS(BURST_CYCLES);
}

void swemu_timed_store(const volatile void *word)
{
    if (!this_kernel || !this_core) {
        if (!this_kernel && !this_core) {
            note_masters_write(word);
        }
        return;
    }
    struct core_clock *clock = clock_of(this_core);
    if ((uintptr_t)word - swemu_meter.ldm_start < swemu_meter.ldm_bytes || core_owning(word)) {
        if (LOAD_RELAXED(master_reads_ldm)) {
            flags_note_write(word, (struct flag_write){*clock->now + swemu_meter.ticks, false});
        }
    } else if (!continues_burst(clock, (uintptr_t)word)) {
        clock_synchronise(clock);
        ticks_t done = *clock->now + memory_latency(0, 1);
        clock_wake_watchers(clock->group, word, 1, done);
        flags_note_write(word, (struct flag_write){done, false});
    }
}

static void start(void)
{
    master_clock_start();
    timers_redirect();
    threads_redirect();
    mpi_timer_start();
}

static void finish(void)
{
    struct rank_time time = master_clock_finish(call_close_all());
    record_profile(&time);
}

__attribute__((constructor(LISTENER_PRIORITY))) static void offer(void)
{
    static const struct listener model = {
        .mode = "profile",
        .body = SWEMU_BODY_TIMED,
        .start = start,
        .finish = finish,
        .group_created = call_group_created,
        .spawn = call_spawn,
        .join = call_join,
        .master_step = master_step,
        .masters_meeting = masters_meeting,
        .choose = choose,
        .count = counters_total,
        .cycles = call_cycles,
        .kernel_begin = kernel_begin,
        .kernel_end = kernel_end,
        .object_created = object_created,
        .object_destroyed = object_destroyed,
        .transfer_issued = transfer_issued,
        .transfer_moving = transfer_moving,
        .transfer_replied = transfer_replied,
        .wait_point = wait_point,
        .waited = waited,
        .barrier_arrived = barrier_arrived,
        .barrier_met = barrier_met,
        .groups_met = groups_met,
        .wants_batches = mesh_wants_batches,
        .queue_polled = mesh_note_poll,
        .batch_begun = mesh_time_batch,
        .message_offered = mesh_time_offer,
        .message_put = mesh_time_put,
        .message_got = mesh_time_get,
        .atomic = atomic,
        .cache_flushed = data_cache_flush,
        .memory_uncached = data_cache_set_uncached,
    };
    listener_offer(&model);
}

/* The timing model's answer to each event of the engine, and to each hook of the timed code.
 *
 * The engine delivers replies and messages when it suits the engine. The model works out when each would
 * arrive on the machine, and holds a core's clock back to no earlier than that when the core looks at it. */
#include "engine/events.h"
#include "profile/call.h"
#include "profile/mesh.h"

#include <sys/param.h>

enum {
    BURST_ACCESSES = 64,
    BURST_CYCLES = 512,
};

_Thread_local struct swemu_meter swemu_meter;

static void kernel_begin(struct core *core)
{
    call_kernel_begin(core);
    mesh_time_begin(core);
}

/* ---- LDM ---- */

static bool is_charged(const struct core *core, const struct ldm_object *object)
{
    return !(object->variable && object->variable->flags & SWEMU_VARIABLE_FREE) &&
           ldm_region_of(core, object->address) != LDM_NONE;
}

static void object_created(struct core *core, const struct ldm_object *object)
{
    struct clock *clock = clock_of(core);
    if (is_charged(core, object)) {
        objects_add(&clock->objects, object);
        if (clock->kernel) {
            ledger_note_usage(clock->kernel, ldm_usage_of(core), &clock->objects);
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

static void transfer_issued(struct core *core, struct transfer *transfer)
{
    struct clock *clock = clock_of(core);
    clock->transfers_pending++;
    clock_take_turn(clock);
    if (!clock->kernel) {
        return;
    }
    bool writes = transfer_writes(transfer);
    struct service service = memory_service(transfer);
    ticks_t done =
        memory_transfer(&clock->group->controller, transfer, service.ticks, *clock->now, &clock->port_free);
    transfer->listener_data = (void *)(uintptr_t)done;
    clock->transfers_done = MAX(clock->transfers_done, done);

    uint64_t *counts = ledger_site(clock->kernel, transfer->site);
    counts[writes ? COUNT_PUTS : COUNT_GETS]++;
    counts[writes ? COUNT_PUT_BYTES : COUNT_GET_BYTES] += transfer->bytes;
    counts[COUNT_BLOCKS] += service.blocks;
    counts[COUNT_CONTROLLER] += service.ticks;
    counts[COUNT_ALIGNED] += MIN(service.aligned_ticks, service.ticks);
    counts[COUNT_BULK] += service.bulk_ticks;
    if (clock->lane) {
        lane_add_flight(clock->lane,
                        (struct flight){*clock->now, done, transfer->site, transfer->bytes, writes});
    }
}

static void wake_for_piece(const struct piece *piece, void *context)
{
    const struct transfer *transfer = context;
    char *target = transfer_writes(transfer) ? piece->memory : piece->ldm;
    clock_wake_watchers(clock_of(piece->core)->group, target, piece->bytes, done_time(transfer));
}

static void transfer_moving(struct core *core, struct transfer *transfer)
{
    if (clock_of(core)->group->asleep && (transfer_writes(transfer) || transfer->mode != MODE_PE)) {
        transfer_visit(core, transfer, wake_for_piece, transfer);
    }
}

/* The entry for that word, or else a new one, or else the one that matters least. */
static struct late_reply *late_entry(struct clock *clock, const volatile void *word)
{
    struct late_reply *oldest = clock->late;
    for (struct late_reply *late = clock->late; late < clock->late + clock->late_count; late++) {
        if (late->word == word) {
            return late;
        }
        oldest = late->done < oldest->done ? late : oldest;
    }
    struct late_reply *entry = clock->late_count < LATE_WORDS ? &clock->late[clock->late_count++] : oldest;
    *entry = (struct late_reply){word, 0};
    return entry;
}

static void transfer_replied(struct core *core, struct transfer *transfer, enum reply_cause cause)
{
    struct clock *clock = clock_of(core);
    clock->transfers_pending--;
    if (cause == REPLY_AT_ONCE && clock->kernel) {
        clock->kernel->uncosted = true;
        clock_wait(clock, STATE_DMA, done_time(transfer), transfer->site);
    } else if (done_time(transfer) > *clock->now) {
        struct late_reply *late = late_entry(clock, transfer->reply);
        late->done = MAX(late->done, done_time(transfer));
    }
}

static void look_at(struct clock *clock, const volatile void *word, site_t site)
{
    for (unsigned i = 0; i < clock->late_count; i++) {
        if (clock->late[i].word == word) {
            ticks_t done = clock->late[i].done;
            clock->late[i] = clock->late[--clock->late_count];
            clock_settle(clock);
            clock_wait(clock, STATE_DMA, done, site);
            return;
        }
    }
}

/* ---- Waits ---- */

static void waited(struct core *core, const volatile void *word, int64_t wanted, site_t site)
{
    (void)wanted;
    if (core) {
        look_at(clock_of(core), word, site);
    }
}

static void wait_point(struct core *core, const volatile void *word, int64_t wanted, site_t site)
{
    if (!core || !clock_of(core)->kernel) {
        return;
    }
    struct clock *clock = clock_of(core);
    bool spins =
        word || clock->meter->ticks < TICKS(MEMORY_LATENCY_CYCLES); /* a countdown takes far longer */
    if (spins && !clock->transfers_pending) {
        clock_catch_up(clock);
        clock_sleep(clock, word, wanted, site);
    } else {
        clock_settle(clock);
    }
}

static void atomic(struct core *core, volatile void *word, int bytes, site_t site)
{
    if (!core) {
        return;
    }
    struct clock *clock = clock_of(core);
    clock_take_turn(clock);
    clock_count(clock, COUNT_ATOMICS, site);
    ticks_t done = *clock->now + memory_atomic(&clock->group->controller, *clock->now);
    clock_wait(clock, STATE_SYNC, done, site);
    clock_wake_watchers(clock->group, word, bytes, done);
}

static void barrier_arrived(struct core *core, site_t site)
{
    struct clock *clock = clock_of(core);
    clock_settle(clock);
    clock->barrier_site = site;
    clock_count(clock, COUNT_BARRIERS, site);
}

static void barrier_met(struct group *engine_group, uint64_t cores)
{
    struct group_clock *group = engine_group->listener_data;
    ticks_t latest = 0;
    for (uint64_t rest = cores; rest;) {
        ticks_t now = group->nows[cores_take(&rest)];
        latest = MAX(latest, now);
    }
    while (cores) {
        struct clock *clock = &group->clocks[cores_take(&cores)];
        clock_wait(clock, STATE_SYNC, latest + TICKS(BARRIER_CYCLES), clock->barrier_site);
    }
}

/* ---- Hooks ---- */

uint64_t *swemu_timed_enter(struct swemu_costs *costs)
{
    if (this_core) {
        struct tally *latest = costs->tallies;
        return latest && latest->kernel == this_kernel ? latest->counters
                                                       : ledger_counters(this_kernel, costs);
    }
    serial_lock_acquire();
    uint64_t *counters = ledger_counters(NULL, costs);
    serial_lock_release();
    return counters;
}

void swemu_timed_load(const volatile void *word)
{
    if (this_kernel) {
        look_at(clock_of(this_core), word, CALLER_SITE());
    }
}

/* A loop that does little but store is filling an array. While nobody waits, a turn for each few will do. */
static bool continues_burst(struct clock *clock, uintptr_t word)
{
    bool is_even = word - clock->stored == clock->store_step;
    clock->store_step = word - clock->stored;
    clock->stored = word;
    return is_even && !clock->group->asleep && swemu_meter.stores > 0 &&
           swemu_meter.loads + swemu_meter.stores < BURST_ACCESSES && swemu_meter.ticks < TICKS(BURST_CYCLES);
}

void swemu_timed_store(const volatile void *word)
{
    if (this_kernel && (uintptr_t)word - swemu_meter.ldm_start >= swemu_meter.ldm_bytes &&
        !core_owning(word)) {
        struct clock *clock = clock_of(this_core);
        if (continues_burst(clock, (uintptr_t)word)) {
            return;
        }
        clock_take_turn(clock);
        clock_wake_watchers(clock->group, word, 1, *clock->now + memory_latency(0, 1));
    }
}

static void finish(void)
{
    call_close_all();
    ledger_save();
}

__attribute__((constructor(LISTENER_PRIORITY))) static void offer(void)
{
    static const struct listener model = {
        .mode = "profile",
        .body = SWEMU_BODY_TIMED,
        .finish = finish,
        .group_created = call_group_created,
        .spawn = call_spawn,
        .join = call_join,
        .choose = clock_choose,
        .cycles = call_cycles,
        .kernel_begin = kernel_begin,
        .kernel_end = call_kernel_end,
        .object_created = object_created,
        .object_destroyed = object_destroyed,
        .transfer_issued = transfer_issued,
        .transfer_moving = transfer_moving,
        .transfer_replied = transfer_replied,
        .wait_point = wait_point,
        .waited = waited,
        .barrier_arrived = barrier_arrived,
        .barrier_met = barrier_met,
        .message_offered = mesh_time_offer,
        .message_put = mesh_time_put,
        .message_got = mesh_time_get,
        .atomic = atomic,
    };
    listener_offer(&model);
}

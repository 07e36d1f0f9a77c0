#include "profile/core/clock.h"

#include "engine/host/lock.h"
#include "profile/master/clock.h"
#include "profile/master/flags.h"

#include <sys/param.h>

enum {
    /* Direct accesses reach the memory controller in slices, interleaved with those of other cores. More
     * slices are fairer, and fewer are quicker to simulate. */
    MOST_SLICES = 64,
    SLICE_ACCESSES = 32,
    /* A sleeping core may wait for a change that raises no event, so one of them runs now and then. */
    SWITCHES_PER_RECHECK = 1024,
    /* How far ahead of the earliest core one may be, and still run out of turn. */
    QUANTUM_CYCLES = 256,
    /* The engine must see a switch now and then, to serve a master and the watchdog. */
    MOST_SKIPPED_SWITCHES = 32,
};

static void take_turn(struct core_clock *clock);

void clock_update_track(struct core_clock *clock, site_t site)
{
    clock->track_due =
        clock->track ? *clock->now + track_extend(clock->track, clock->spent, site) : UINT64_MAX;
}

static uint64_t take_part(uint64_t *whole, uint64_t parts)
{
    uint64_t part = *whole / parts;
    *whole -= part;
    return part;
}

/* Moves the fraction 1/parts of the meter's costs to the clock. In line, it divides nothing for one part. */
static inline __attribute__((always_inline)) void spend_metered(struct core_clock *clock, uint64_t parts)
{
    struct swemu_meter *meter = clock->meter;
    ticks_t compute = take_part(&meter->ticks, parts);
    ticks_t remote = take_part(&meter->remote_ticks, parts);
    struct direct_accesses accesses = {take_part(&meter->loads, parts), take_part(&meter->stores, parts),
                                       take_part(&meter->misses, parts),
                                       take_part(&meter->write_backs, parts)};
    clock->counts[COUNT_LOADS] += accesses.loads;
    clock->counts[COUNT_STORES] += accesses.stores;
    clock->counts[COUNT_CACHE_MISSES] += accesses.misses;
    ticks_t direct = accesses.loads | accesses.stores | accesses.misses | accesses.write_backs
                         ? memory_direct(&clock->group->controller, accesses, *clock->now, compute + remote)
                         : 0;
    clock->kernel->metered_direct += direct;
    clock_spend(clock, STATE_DIRECT, direct + remote, NULL);
    clock_spend(clock, STATE_COMPUTE, compute, NULL);
}

void clock_charge_at_once(struct core_clock *clock)
{
    if (clock->kernel) {
        spend_metered(clock, 1);
    }
}

void clock_charge_direct(struct core_clock *clock)
{
    uint64_t accesses = MAX(clock->meter->loads + clock->meter->stores + clock->meter->misses, 1);
    for (uint64_t slices = MIN(howmany(accesses, SLICE_ACCESSES), MOST_SLICES); slices > 1; slices--) {
        take_turn(clock);
        spend_metered(clock, slices);
    }
    take_turn(clock);
    clock_charge_at_once(clock);
}

void clock_synchronise(struct core_clock *clock)
{
    clock_charge(clock);
    take_turn(clock);
}

void clock_sleep(struct core_clock *clock, const volatile void *word, int64_t wanted, site_t site)
{
    struct group_clock *group = clock->group;
    clock->spin_site = site;
    watches_add(&group->watches, group->asleep, clock->core->number, word, wanted);
    group->asleep |= core_bit(clock->core->number);
}

static void wake(struct core_clock *sleeper, ticks_t when)
{
    sleeper->group->asleep &= ~core_bit(sleeper->core->number);
    const volatile void *word = watches_word(&sleeper->group->watches, sleeper->core->number);
    if (word && ldm_region_of(sleeper->core, word) == LDM_NONE) {
        when += memory_latency(1, 0);
    }
    clock_wait(sleeper, STATE_SYNC, when, sleeper->spin_site);
}

void clock_wake_watchers(struct group_clock *group, const volatile void *start, size_t bytes, ticks_t when)
{
    watches_note_write(&group->watches, start, bytes, when);
    clock_wake_pollers(group, UINT64_MAX, when);
}

void clock_wake_pollers(struct group_clock *group, uint64_t receivers, ticks_t when)
{
    for (uint64_t sleepers = group->asleep & group->watches.blind & receivers; sleepers;) {
        wake(&group->clocks[cores_take(&sleepers)], when);
    }
}

void clock_await_master(struct core_clock *clock, ticks_t until, site_t site)
{
    if (until > *clock->now) {
        clock->group->awaited_host_timed = clock->group->master_host_timed;
        clock_wait(clock, STATE_SYNC, until, site);
    }
}

/* An ordinary store raises no event, so its time is taken to be that of the last core to run. If that core
 * sleeps, the store was the master's. */
static void wake_changed(struct group_clock *group)
{
    bool by_core = !(group->asleep & core_bit(group->running));
    ticks_t otherwise = by_core ? group->nows[group->running] : group->progress;
    for (uint64_t over = watches_look(&group->watches, group->asleep); over;) {
        int number = cores_take(&over);
        struct core_clock *sleeper = &group->clocks[number];
        ticks_t written = watches_written(&group->watches, number);
        if (!written && !by_core) {
            struct flag_write write = flags_last_write(watches_word(&group->watches, number));
            clock_await_master(sleeper, write.by_master ? write.time : group->master_now, sleeper->spin_site);
        }
        wake(sleeper, written ? written : otherwise);
    }
}

static inline void notice_changes(struct group_clock *group)
{
    if (!watches_are_unchanged(&group->watches, group->asleep)) {
        wake_changed(group);
    }
}

/* The core with the earliest clock. Its number is packed into the key, so that the search has no branch. */
static int earliest(const struct group_clock *group, uint64_t cores)
{
    uint64_t best = UINT64_MAX;
    while (cores) {
        int number = cores_take(&cores);
        uint64_t key = group->nows[number] * CHIP_CORES + number;
        best = MIN(best, key);
    }
    return (int)(best % CHIP_CORES);
}

static int next_after(int number, uint64_t cores)
{
    uint64_t later = cores & ~(2 * core_bit(number) - 1);
    return __builtin_ctzll(later ? later : cores);
}

static int next_sleeper(struct group_clock *group, uint64_t sleepers)
{
    group->last_woken = next_after(group->last_woken, sleepers);
    group->asleep &= ~core_bit(group->last_woken);
    return group->last_woken;
}

/* A core that has yielded may go on only as the earliest. A core that was blocked will synchronise before it
 * touches anything shared, so within the quantum those run round-robin, and pass more messages in each turn.
 */
static inline int next_awake(struct group_clock *group, uint64_t awake)
{
    uint64_t unblocked = awake & ~group->yielded;
    if (unblocked) {
        int number = next_after(group->running, unblocked);
        if (group->nows[number] < group->horizon) {
            return number;
        }
    }
    int number = earliest(group, awake);
    group->horizon = group->nows[number] + TICKS(QUANTUM_CYCLES);
    return number;
}

int clock_choose(struct group *engine_group, uint64_t ready)
{
    struct group_clock *group = engine_group->listener_data;
    group->chooses = true;
    group->ready = ready;
    notice_changes(group);
    uint64_t awake = ready & ~group->asleep;
    if (awake) {
        struct pulse *pulse = LOAD_RELAXED(process_clocks->pulse);
        STORE_RELAXED(pulse->core_switches, LOAD_RELAXED(pulse->core_switches) + 1);
    } else {
        for (int number = 0; number < CHIP_CORES; number++) {
            group->progress = MAX(group->progress, group->nows[number]);
        }
    }
    bool recheck = !awake || (ready != awake && ++group->switches % SWITCHES_PER_RECHECK == 0);
    group->yielded |= ready & core_bit(group->running);
    group->running = recheck ? next_sleeper(group, ready & ~awake) : next_awake(group, awake);
    group->yielded &= ~core_bit(group->running);
    return group->running;
}

/* Whether clock_choose would pick the running core again. It can tell only while no core is blocked. */
static inline bool keeps_turn(struct group_clock *group, int number)
{
    if (group->ready != group->unfinished || ++group->skipped_switches % MOST_SKIPPED_SWITCHES == 0 ||
        (group->switches + 1) % SWITCHES_PER_RECHECK == 0 || group->asleep & core_bit(number)) {
        return false;
    }
    notice_changes(group);
    ticks_t horizon = group->horizon;
    group->yielded |= core_bit(number);
    if (next_awake(group, group->ready & ~group->asleep) != number) {
        group->horizon = horizon;
        return false;
    }
    group->yielded &= ~core_bit(number);
    group->switches += (group->ready & group->asleep) != 0;
    return true;
}

static void take_turn(struct core_clock *clock)
{
    if (!keeps_turn(clock->group, clock->core->number)) {
        core_yield();
    }
}

#include "profile/core/call.h"

#include "engine/group_table.h"
#include "engine/slot.h"
#include "profile/core/counters.h"
#include "profile/master/clock.h"

#include <stdlib.h>
#include <sys/param.h>

struct kernel_call {
    struct kernel_call *next;
    struct kernel_stats *kernel;
    uint64_t cores;
    uint64_t unjoined;
    ticks_t spawned;
    ticks_t half_launch; /* from the spawn to the cores' start, and from their end to the join */
    ticks_t end;
    ticks_t busiest;
    ticks_t work;
    ticks_t host_timed; /* of the master, at the spawn */
    struct timeline *timeline;
};

_Thread_local struct kernel_stats *this_kernel;

/* It stays while the core runs the master's signal handler, and this_core is NULL. */
static _Thread_local struct core_clock *this_clock;

static struct group_clock *groups[CHIP_MOST_GROUPS];

void call_group_created(struct group *engine_group)
{
    struct group_clock *group = stats_allocate(sizeof *group);
    controller_init(&group->controller);
    for (int number = 0; number < CHIP_CORES; number++) {
        struct core_clock *clock = &group->clocks[number];
        clock->now = &group->nows[number];
        clock->core = engine_group->cores[number];
        clock->group = group;
        if (clock->core) {
            clock->core->listener_data = clock;
        }
    }
    engine_group->listener_data = group;
    groups[engine_group->number] = group;
}

ticks_t call_core_time(enum state state, ticks_t ticks)
{
    clock_charge(this_clock);
    clock_spend(this_clock, state, ticks, NULL);
    return *this_clock->now;
}

uint64_t call_cycles(struct core *core)
{
    if (this_kernel) {
        return call_core_time(STATE_COMPUTE, 0) / TICKS_PER_CYCLE;
    }
    if (core) {
        return *clock_of(core)->now / TICKS_PER_CYCLE;
    }
    master_spend(RANK_MASTER, TICKS(1)); /* so that a delay loop ends */
    return (uint64_t)((__uint128_t)master_time()->now * this_chip->master_clock_mhz / this_chip->clock_mhz /
                      TICKS_PER_CYCLE);
}

/* Whether the calling master has a kernel running on that group. Masters call this without the serial lock,
 * so it must not look into another thread's group. */
static bool is_own(int number)
{
    bool may_be_own = this_group && (number == this_group->number || groups_per_rank > 1);
    const struct group_clock *group = may_be_own ? groups[number] : NULL;
    return group && group->calls && group->master == &this_clock;
}

void call_show_master(void)
{
    const struct master_time *time = master_time_so_far();
    for (int number = 0; number < this_chip->groups; number++) {
        if (is_own(number)) {
            groups[number]->master_now = time->now;
            groups[number]->master_host_timed = time->host_timed;
        }
    }
}

ticks_t call_progress(void)
{
    ticks_t latest = 0;
    for (int number = 0; number < this_chip->groups; number++) {
        for (int core = 0; is_own(number) && core < CHIP_CORES; core++) {
            latest = MAX(latest, groups[number]->nows[core]);
        }
    }
    return latest;
}

static struct timeline *take_timeline(struct group_clock *group)
{
    struct timeline *timeline = group->spare_timeline;
    group->spare_timeline = NULL;
    return timeline ? timeline : stats_allocate(sizeof *timeline);
}

void call_spawn(struct group *engine_group, uint64_t cores, void *function, bool resident, site_t site)
{
    struct group_clock *group = engine_group->listener_data;
    if (!cores) {
        return;
    }
    /* On a whole cycle, so that what the cores read from their counters does not depend on the master. */
    master_wait(RANK_MASTER, roundup(master_time()->now, TICKS_PER_CYCLE), NULL);
    master_wait(RANK_KERNELS, group->calls ? 0 : group->joined, NULL); /* for another thread's last kernel */
    group->master = &this_clock;
    group->unfinished |= cores;
    struct kernel_call *call = stats_allocate(sizeof *call);
    refetch_forget(&group->fetches);
    call->next = group->calls;
    group->calls = call;
    call->kernel = stats_kernel(function, site);
    call->cores = call->unjoined = cores;
    call->spawned = master_time()->now;
    call->host_timed = master_time()->host_timed;
    call->half_launch =
        (resident ? this_chip->costs->resident_spawn_ticks : this_chip->costs->spawn_ticks) / 2;
    call->end = call->spawned + call->half_launch;
    if (call->kernel->has_timeline) {
        call->timeline = take_timeline(group);
        call->timeline->group = engine_group->number;
        call->timeline->cores = cores;
        call->timeline->start = call->end;
    }
    while (cores) {
        int number = cores_take(&cores);
        struct core_clock *clock = &group->clocks[number];
        clock->call = call;
        *clock->now = call->end;
        clock->track = call->timeline ? &call->timeline->tracks[number] : NULL;
        clock->track_due = 0;
        if (clock->track) {
            track_clear(clock->track);
        }
    }
}

void call_kernel_begin(struct core *core)
{
    struct core_clock *clock = clock_of(core);
    char *stack_top = slot_stack_top(core);
    char *start = ldm_region_of(core, stack_top - 1) == LDM_STACK ? core->slot : stack_top;
    swemu_meter = (struct swemu_meter){.ldm_start = (uintptr_t)start,
                                       .ldm_bytes = core->slot + slots.stride_bytes - start};
    this_clock = clock;
    clock->meter = &swemu_meter;
    clock->kernel = this_kernel = clock->call->kernel;
    clock->reply_count = 0;
    stats_note_usage(clock->kernel, ldm_usage_of(core), &clock->objects);
}

static void account_core(struct core_clock *clock)
{
    struct kernel_call *call = clock->call;
    clock_update_track(clock, NULL);
    counters_switch(NULL);
    ticks_t work = clock->spent[STATE_COMPUTE] + clock->spent[STATE_DIRECT];
    call->work += work;
    call->busiest = MAX(call->busiest, work);
    call->end = MAX(call->end, *clock->now);
    for (int state = 0; state < STATE_COUNT; state++) {
        call->kernel->spent[clock->core->number][state] += clock->spent[state];
        clock->counts[state] += clock->spent[state];
        clock->spent[state] = 0;
    }
    clock->group->asleep &= ~core_bit(clock->core->number);
    clock->group->unfinished &= ~core_bit(clock->core->number);
    clock->kernel = NULL;
}

void call_kernel_end(struct core *core)
{
    struct core_clock *clock = clock_of(core);
    if (clock->kernel) {
        clock_charge(clock);
        clock_wait(clock, STATE_DMA, clock->transfers_done, NULL);
        account_core(clock);
    }
    this_kernel = NULL;
}

static void keep_if_slowest(struct group_clock *group, struct kernel_call *call, ticks_t length)
{
    struct kernel_stats *kernel = call->kernel;
    struct timeline *spare = call->timeline;
    if (spare && length > kernel->longest) {
        call->timeline->call = kernel->totals[TOTAL_CALLS];
        call->timeline->length = call->end - call->timeline->start;
        spare = kernel->slowest;
        kernel->slowest = call->timeline;
    }
    if (group->spare_timeline) {
        free(spare);
    } else {
        group->spare_timeline = spare;
    }
}

static void account_call(struct group_clock *group, struct kernel_call *call, int group_number)
{
    struct kernel_stats *kernel = call->kernel;
    ticks_t length = call->end + call->half_launch - call->spawned;
    int core_count = __builtin_popcountll(call->cores);
    keep_if_slowest(group, call, length);
    kernel->totals[TOTAL_CALLS]++;
    kernel->totals[TOTAL_TIME] += length;
    kernel->totals[TOTAL_LAUNCH] += 2 * call->half_launch;
    kernel->totals[TOTAL_CORE_TIME] += (length - 2 * call->half_launch) * core_count;
    kernel->totals[TOTAL_BUSIEST] += call->busiest;
    kernel->totals[TOTAL_MEAN_WORK] += call->work / core_count;
    kernel->totals[TOTAL_CORE_CALLS] += core_count;
    kernel->totals[TOTAL_UNORDERED] += !group->chooses;
    kernel->totals[TOTAL_HOST_TIMED] += group->awaited_host_timed > call->host_timed;
    kernel->shortest = MIN(kernel->shortest, length);
    kernel->longest = MAX(kernel->longest, length);
    if (process_stats.call_count < LISTED_CALLS) {
        process_stats.calls[process_stats.call_count++] =
            (struct listed_call){kernel, group_number, call->spawned, length};
    }
    group->joined = MAX(group->joined, call->spawned + length);
    free(call);
}

static void join_cores(struct group_clock *group, uint64_t cores, int group_number, bool master_waits)
{
    for (struct kernel_call **link = &group->calls; *link;) {
        struct kernel_call *call = *link;
        for (uint64_t joined = call->unjoined & cores; joined;) {
            struct core_clock *clock = &group->clocks[cores_take(&joined)];
            if (clock->kernel) { /* it was cancelled, or the process is ending */
                clock_charge_at_once(clock);
                account_core(clock);
            }
            clock->track = NULL;
            if (master_waits) {
                master_wait(RANK_KERNELS, *clock->now + call->half_launch, call->kernel->function);
            }
        }
        call->unjoined &= ~cores;
        if (call->unjoined) {
            link = &call->next;
        } else {
            *link = call->next;
            account_call(group, call, group_number);
        }
    }
}

void call_join(struct group *engine_group, uint64_t cores, site_t site)
{
    (void)site;
    join_cores(engine_group->listener_data, cores, engine_group->number, true);
}

ticks_t call_close_all(void)
{
    ticks_t latest = 0;
    for (int number = 0; number < this_chip->groups; number++) {
        if (groups[number] && groups[number]->calls) {
            for (struct kernel_call *call = groups[number]->calls; call; call = call->next) {
                call->kernel->totals[TOTAL_UNJOINED]++;
            }
            join_cores(groups[number], UINT64_MAX, number, false);
            latest = MAX(latest, groups[number]->joined);
        }
    }
    return latest;
}

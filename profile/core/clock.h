/* Each core's virtual clock, and the scheduler that orders the cores by those clocks. This is discrete-event
 * simulation with temporal decoupling: a core runs ahead on its own, and calls clock_synchronise before it
 * touches anything shared. A spinning core sleeps until the word that it watches changes, so the host's
 * number of spins costs nothing. Callers hold the serial lock. */
#ifndef SWEMU_PROFILE_CORE_CLOCK_H
#define SWEMU_PROFILE_CORE_CLOCK_H

#include "profile/core/stats.h"
#include "profile/core/watches.h"
#include "profile/memory/controller.h"
#include "profile/memory/refetch.h"

enum {
    FUTURE_REPLIES = 16,
};

/* A reply that the engine has delivered, but whose modelled time the core's clock has not reached. */
struct future_reply {
    const volatile void *word;
    ticks_t done;
};

struct core_clock {
    ticks_t *now; /* in its group's array, which is searched at every switch */
    struct core *core;
    struct group_clock *group;
    struct swemu_meter *meter;
    struct kernel_stats *kernel; /* NULL between kernels */
    ticks_t track_due;           /* when its track next needs an update */
    ticks_t spent[STATE_COUNT];
    struct kernel_call *call;
    struct track *track; /* NULL if the call has no timeline */

    ticks_t port_free; /* when its path to memory can take another transfer */
    ticks_t rma_free;  /* and its path to other cores */
    ticks_t transfers_done;
    unsigned transfers_pending;
    unsigned reply_count;
    struct future_reply replies[FUTURE_REPLIES];

    site_t spin_site;
    site_t barrier_site;
    uintptr_t stored;     /* the address of the last store that may have been to a flag, */
    uintptr_t store_step; /* and its distance from the one before */
    struct object_list objects;
    uint64_t counts[COUNT_KINDS];    /* over all its kernels, of what the performance counters show */
    const uint64_t *cached_accesses; /* likewise; NULL if it has no data cache */
};

struct group_clock {
    const void *master; /* stands for the thread that spawned last */
    /* Its time when it last let the cores run, and how much of that was scaled from the host's. */
    ticks_t master_now, master_host_timed;
    ticks_t awaited_host_timed; /* the same share, when a core last had to wait for the master */
    ticks_t joined;             /* when the last call ended */
    ticks_t progress;           /* how far the cores had come when they last had nothing to do but wait */
    struct controller controller;
    struct fetch_history fetches;
    uint64_t asleep;  /* the spinning cores whose word has not changed */
    bool chooses;     /* false if the host schedules the cores, as under a sanitizer */
    uint64_t yielded; /* the cores that wait to be the earliest */
    ticks_t horizon;  /* the end of the time quantum: a core that is earlier may run out of order */
    /* While messages are timed after the fact: puts those of the running core on its clock. */
    void (*settle_messages)(struct core_clock *clock);
    uint64_t unfinished;
    uint64_t ready; /* at the last switch */
    unsigned skipped_switches;
    struct watches watches;
    int running;
    int last_woken;
    unsigned switches;
    struct kernel_call *calls;
    struct timeline *spare_timeline;
    ticks_t nows[CHIP_CORES];
    struct core_clock clocks[CHIP_CORES];
};

static inline struct core_clock *clock_of(const struct core *core)
{
    return core->listener_data;
}

static inline void clock_count(struct core_clock *clock, enum count what, site_t site)
{
    if (clock->kernel) {
        stats_site(clock->kernel, site)[what]++;
        clock->counts[what]++;
    }
}

void clock_update_track(struct core_clock *clock, site_t site);

static inline void clock_spend(struct core_clock *clock, enum state state, ticks_t ticks, site_t site)
{
    clock->spent[state] += ticks;
    if ((*clock->now += ticks) >= clock->track_due) {
        clock_update_track(clock, site);
    }
}

/* Moves the clock on to that time, unless it is there already, and charges the wait to the site. */
static inline void clock_wait(struct core_clock *clock, enum state state, ticks_t until, site_t site)
{
    if (until > *clock->now && clock->kernel) {
        stats_site(clock->kernel, site)[state] += until - *clock->now;
        clock_spend(clock, state, until - *clock->now, site);
    }
}

void clock_charge_direct(struct core_clock *clock);

/* Moves the costs that the code has put on the core's meter to its clock. Direct accesses compete for the
 * memory controller, so if there are any, the core yields between slices of them. */
static inline void clock_charge(struct core_clock *clock)
{
    if (!clock->kernel) {
        return;
    }
    if (clock->group->settle_messages) {
        clock->group->settle_messages(clock);
    }
    const struct swemu_meter *meter = clock->meter;
    if (meter->loads | meter->stores | meter->misses | meter->write_backs | meter->remote_ticks) {
        clock_charge_direct(clock);
        return;
    }
    ticks_t ticks = clock->meter->ticks;
    clock->meter->ticks = 0;
    clock_spend(clock, STATE_COMPUTE, ticks, NULL);
}

/* The same without yielding, so it may be used on a core that is not running. */
void clock_charge_at_once(struct core_clock *clock);

/* Charges the meter, and yields until this core is the earliest of those that can run. */
void clock_synchronise(struct core_clock *clock);

/* Makes the core wait for its master, who has acted at that time. */
void clock_await_master(struct core_clock *clock, ticks_t until, site_t site);

int clock_choose(struct group *group, uint64_t ready);
void clock_sleep(struct core_clock *clock, const volatile void *word, int64_t wanted, site_t site);

/* Tells the sleeping cores that these bytes are written at that time. */
void clock_wake_watchers(struct group_clock *group, const volatile void *start, size_t bytes, ticks_t when);

/* Wakes the receivers of a message that sleep without a known word, since they may be polling for it. */
void clock_wake_pollers(struct group_clock *group, uint64_t receivers, ticks_t when);

#endif

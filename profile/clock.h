/* The modelled clock of each core, and the order in which cores run: one that has yielded goes on only when
 * its clock is the earliest. Callers hold the serial lock. */
#ifndef SWEMU_PROFILE_CLOCK_H
#define SWEMU_PROFILE_CLOCK_H

#include "profile/ledger.h"
#include "profile/memory.h"

enum {
    LATE_WORDS = 16,
};

/* The engine has delivered a reply that in modelled time is still to come. */
struct late_reply {
    const volatile void *word;
    ticks_t done;
};

/* What a core that spins is waiting for. */
struct watch {
    const volatile void *word; /* NULL if that is not known */
    uint32_t value;
    int64_t wanted; /* or SWEMU_ANY_VALUE */
    site_t site;
    ticks_t written; /* when the word last changed, or 0 if no event has said */
};

struct clock {
    ticks_t *now; /* in its group's array, which is searched at every switch */
    struct core *core;
    struct group_clock *group;
    struct swemu_meter *meter;
    struct kernel *kernel; /* NULL between kernels */
    ticks_t lane_due;
    ticks_t spent[STATE_COUNT];
    struct call *call;
    struct lane *lane; /* NULL if the call has no timeline */

    ticks_t port_free;
    ticks_t transfers_done;
    unsigned transfers_pending;
    unsigned late_count;
    struct late_reply late[LATE_WORDS];

    struct watch watch;
    site_t barrier_site;
    uintptr_t stored;     /* the address of the last store that may have been to a flag, */
    uintptr_t store_step; /* and its distance from the one before */
    struct object_list objects;
};

struct group_clock {
    ticks_t now;      /* the master's, without its own work */
    ticks_t progress; /* how far the cores had come when they last had nothing to do but wait */
    struct controller controller;
    uint64_t asleep; /* the cores that spin, and have no reason to look again */
    bool chooses;    /* not if each core has a thread to itself, as under a sanitizer */
    uint64_t yielded;
    ticks_t horizon;
    int running;
    int last_woken;
    unsigned switches;
    struct call *calls;
    struct timeline *spare_timeline;
    ticks_t nows[CHIP_CORES];
    struct clock clocks[CHIP_CORES];
};

static inline struct clock *clock_of(const struct core *core)
{
    return core->listener_data;
}

static inline void clock_count(const struct clock *clock, enum count what, site_t site)
{
    if (clock->kernel) {
        ledger_site(clock->kernel, site)[what]++;
    }
}

/* Brings the core's row of the timeline up to date. */
void clock_draw(struct clock *clock, site_t site);

static inline void clock_spend(struct clock *clock, enum state state, ticks_t ticks, site_t site)
{
    clock->spent[state] += ticks;
    if ((*clock->now += ticks) >= clock->lane_due) {
        clock_draw(clock, site);
    }
}

/* Moves the clock on to that time, unless it is there already, and books the wait to the site. */
static inline void clock_wait(struct clock *clock, enum state state, ticks_t until, site_t site)
{
    if (until > *clock->now && clock->kernel) {
        ledger_site(clock->kernel, site)[state] += until - *clock->now;
        clock_spend(clock, state, until - *clock->now, site);
    }
}

void clock_settle_direct(struct clock *clock);

/* Adds what the core's code has metered since the last call. If that includes direct accesses, the running
 * core takes turns with the others. */
static inline void clock_settle(struct clock *clock)
{
    if (!clock->kernel) {
        return;
    }
    if (clock->meter->loads | clock->meter->stores) {
        clock_settle_direct(clock);
        return;
    }
    ticks_t ticks = clock->meter->ticks;
    clock->meter->ticks = 0;
    clock_spend(clock, STATE_COMPUTE, ticks, NULL);
}

/* The same without yielding, so it is fit for any core. */
void clock_catch_up(struct clock *clock);

/* Settles, and yields until no core that can run is earlier. */
void clock_take_turn(struct clock *clock);

int clock_choose(struct group *group, uint64_t ready);

void clock_sleep(struct clock *clock, const volatile void *word, int64_t wanted, site_t site);

/* These bytes change at that time. */
void clock_wake_watchers(struct group_clock *group, const volatile void *start, size_t bytes, ticks_t when);

/* A message reaches these cores at that time. */
void clock_wake_pollers(struct group_clock *group, uint64_t receivers, ticks_t when);

#endif

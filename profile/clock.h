/* The modelled clock of each core, and the order in which cores run: always the one whose clock is earliest.
 * Callers hold the baton. */
#ifndef SWEMU_PROFILE_CLOCK_H
#define SWEMU_PROFILE_CLOCK_H

#include "profile/ledger.h"
#include "profile/memory.h"

enum {
    LATE_WORDS = 16,
    QUEUE_SLOTS = 32, /* a power of two, above the messages that can be on their way to one queue */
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

struct queue_times {
    uint64_t put_count;
    uint64_t got_count;
    ticks_t arrived[QUEUE_SLOTS];
    ticks_t got[QUEUE_SLOTS];
};

struct clock {
    ticks_t *now; /* in its group's array, which is searched at every switch */
    struct core *core;
    struct group_clock *group;
    struct swemu_meter *meter;
    struct kernel *kernel; /* NULL between kernels */
    struct call *call;
    struct lane *lane; /* NULL if the call has no timeline */
    ticks_t spent[STATE_COUNT];

    ticks_t port_free;
    ticks_t transfers_done;
    unsigned transfers_pending;
    unsigned late_count;
    struct late_reply late[LATE_WORDS];

    struct watch watch;
    site_t barrier_site;
    struct object_list objects;
    struct queue_times queues[2];
};

struct group_clock {
    ticks_t now;      /* the master's, without its own work */
    ticks_t progress; /* how far the cores had come when they last had nothing to do but wait */
    struct controller controller;
    uint64_t asleep; /* the cores that spin, and have no reason to look again */
    bool chooses;    /* not if each core has a thread to itself, as under a sanitizer */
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

/* Moves the clock on to that time, unless it is there already, and books the wait to the site. */
void clock_wait(struct clock *clock, enum state state, ticks_t until, site_t site);

/* Adds what the core's code has metered since the last call. If that includes direct accesses, the running
 * core takes turns with the others; clock_catch_up never yields, and is fit for any core. */
void clock_settle(struct clock *clock);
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

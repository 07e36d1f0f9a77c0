/* What a core is told to run, and the callbacks through which the engine reaches the layers above it (ldm/,
 * dma/ and slave/), whose headers it must not include. */
#ifndef SWEMU_ENGINE_LAUNCH_H
#define SWEMU_ENGINE_LAUNCH_H

#include "engine/core.h"

struct launch {
    void *kernel;
    void *argument;
    uint64_t cores;
    int first_id;           /* logical ids rise from this one */
    atomic_long *next_task; /* if not NULL, the kernel runs once for each task index below `argument` */
    bool whole;             /* no other launch will follow before the join */
    unsigned groups;        /* a bit for each group that is started with this one; 0 if it is alone */
};

/* What the layers above do on and for a core. They supply it from a constructor. */
struct core_services {
    void (*prepare)(struct group *group);     /* on the master, before the cores exist */
    void (*init_core)(void);                  /* on each core, before its first kernel */
    void (*run)(const struct launch *launch); /* on a core */
    void (*end)(bool abandoned);              /* on a core, after the kernel has returned or been abandoned */
    /* On the watchdog: finishes work that a stalled core has left queued. Returns whether any was queued. */
    bool (*serve)(struct core *core, int64_t now);
    /* In a signal handler: raises a more exact fault than a crash, if there is one. */
    void (*explain_crash)(const void *address, bool stack_overflow, site_t site);
};
extern const struct core_services *services;

#endif

/* Starting kernels on a group's cores, and waiting for them. Only the group's master may call these, and it
 * starts only cores that have finished. */
#ifndef SWEMU_ENGINE_GROUP_H
#define SWEMU_ENGINE_GROUP_H

#include "engine/core.h"

struct launch {
    void *kernel;
    void *argument;
    uint64_t cores;
    int first_id;           /* logical ids rise from this one */
    atomic_long *next_task; /* if not NULL, the kernel runs once for each task index below `argument` */
    bool whole;             /* no other launch will follow before the join */
};

/* What the layers above do on and for a core. They supply it from a constructor. */
struct core_services {
    void (*prepare)(struct group *group);     /* on the master, before the cores exist */
    void (*adopt)(void);                      /* on each core, before its first kernel */
    void (*run)(const struct launch *launch); /* on a core */
    void (*end)(bool abandoned);              /* on a core, after the kernel has returned or been abandoned */
    /* On the watchdog: finishes work that a stalled core has left queued. Returns whether any was queued. */
    bool (*serve)(struct core *core, int64_t now);
    /* In a signal handler: raises a more exact fault than a crash, if there is one. */
    void (*explain_crash)(const void *address, bool stack_overflow, site_t site);
};
extern const struct core_services *services;

/* Gives the calling thread a group, as this_group, until the thread ends. */
void group_acquire(site_t site);

/* NULL if the process has not made that many. */
struct group *group_numbered(int number);

/* The group's number on its chip, as programs see it: ranks fill a node's four groups in turn. */
int group_on_chip(const struct group *group);

void group_start(struct group *group, const struct launch *launch);

/* Cores count as started until group_wait has returned for them. */
uint64_t group_started(struct group *group);
uint64_t group_unfinished(struct group *group);
void group_wait(struct group *group, uint64_t cores, site_t site);

/* Makes a core abandon its kernel at its next wait point. Repeat it until the core has finished, and then
 * call it with `wanted` false. */
void core_cancel(struct core *core, bool wanted);
_Noreturn void core_abandon(void);

#endif

/* The process's accounts, by kernel and by line. Their size depends on the program's code, and not on how
 * long it runs. Callers hold the serial lock. */
#ifndef SWEMU_PROFILE_LEDGER_H
#define SWEMU_PROFILE_LEDGER_H

#include "abi/profile_hooks.h"
#include "ldm/object.h"
#include "profile/timeline.h"

struct site_counts {
    site_t site;
    uint64_t of[COUNT_KINDS];
};

/* One function's counters under one kernel. */
struct tally {
    const struct swemu_costs *costs;
    const struct kernel *kernel;
    struct tally *next_of_function;
    struct tally *next_of_kernel;
    uint64_t counters[];
};

struct object_list {
    struct ldm_object *items;
    size_t count;
    size_t capacity;
};

struct kernel {
    struct kernel *next;
    void *function;
    site_t spawn_site;
    uint64_t totals[TOTAL_KINDS];
    ticks_t shortest;
    ticks_t longest;
    ticks_t spent[CHIP_CORES][STATE_COUNT];
    ticks_t metered_direct; /* the part of the direct time that tallies, and not sites, explain */

    struct tally *tallies;
    struct site_counts *sites; /* a hash table */
    size_t site_count;
    size_t site_capacity;

    struct ldm_usage peak;
    struct object_list peak_objects;

    bool uncosted; /* code without hooks has issued a transfer */
    bool has_timeline;
    struct timeline *slowest;
};

struct listed_call {
    const struct kernel *kernel;
    int group;
    ticks_t start;
    ticks_t length;
};

struct ledger {
    struct kernel *kernels;
    unsigned kernel_count;
    struct listed_call calls[LISTED_CALLS];
    unsigned call_count;
};
extern struct ledger ledger;

/* Zeroed memory. Without any, it ends the process. */
void *ledger_allocate(size_t bytes);

struct kernel *ledger_kernel(void *function, site_t spawn_site);

/* Indexed by enum count. Good until the next call. */
uint64_t *ledger_site(struct kernel *kernel, site_t site);

/* `kernel` is NULL for code that runs outside any. */
uint64_t *ledger_counters(struct kernel *kernel, struct swemu_costs *costs);

void objects_add(struct object_list *list, const struct ldm_object *object);
void objects_remove(struct object_list *list, const struct ldm_object *object);

/* Remembers a core's live objects if the kernel has never used more LDM. */
void ledger_note_usage(struct kernel *kernel, struct ldm_usage usage, const struct object_list *live);

/* record.c: writes the record, if there is anywhere to put it. */
void ledger_save(void);

#endif

/* The running core's LDM: where its three parts lie, what they hold, and the budget that they share. On the
 * host the parts are far apart and have room to spare, so only the budget decides what fits. */
#ifndef SWEMU_LDM_SCRATCHPAD_H
#define SWEMU_LDM_SCRATCHPAD_H

#include "engine/finding.h"
#include "ldm/object.h"

/* A table is full only for a program that could never fit on the machine. */
enum {
    LDM_TABLE_OBJECTS = CHIP_LDM_BYTES / 4
};

struct ldm_part {
    char *start;
    char *end;                  /* an address below this is LDM */
    char *limit;                /* a transfer that runs past this would, on the machine, leave LDM */
    struct ldm_object *objects; /* statics and blocks by address, locals from the oldest */
    size_t count;
};

struct scratchpad {
    struct ldm_part statics;
    struct ldm_part heap;
    struct ldm_part stack; /* without bsub -b its range is empty */
    struct ldm_usage usage;
    struct {
        site_t site;
        size_t bytes;
        struct ldm_usage usage;
    } last_refusal; /* by ldm_malloc */
};

extern _Thread_local struct scratchpad scratchpad;

/* Set once a master has reached into a core's LDM, which from then on any thread may change. */
extern atomic_bool ldm_window_is_used;

/* On the master, and then on each core. */
void ldm_prepare(struct group *group);
void ldm_adopt(void);

bool ldm_holds_stack(void);

/* The running core's part that holds the address, or NULL. */
static inline const struct ldm_part *ldm_part_holding(const struct scratchpad *pad,
                                                      const volatile void *address)
{
    const char *byte = (const char *)address;
    if (byte >= pad->statics.start && byte < pad->statics.end) {
        return &pad->statics;
    }
    if (byte >= pad->stack.start && byte < pad->stack.end) {
        return &pad->stack;
    }
    return byte >= pad->heap.start && byte < pad->heap.end ? &pad->heap : NULL;
}

static inline size_t ldm_used_bytes(struct ldm_usage usage)
{
    return usage.static_bytes + usage.heap_bytes + usage.stack_bytes;
}

/* The index of the first object that starts above the address, in a part that is kept by address. */
size_t ldm_index_above(const struct ldm_part *part, const volatile void *address);
struct ldm_object *ldm_insert(struct ldm_part *part, size_t index, struct ldm_object object);

/* The live object's address that ends in these 16 bits, which is all that the hardware keeps; or NULL. */
void *ldm_widen(unsigned low_bits);

/* Adds the note that says how the budget is spent. */
void ldm_note_usage(struct finding *finding, struct ldm_usage usage);

/* Stops the program if the address looks like a NULL from ldm_malloc, used at `site`. */
void ldm_blame_refusal(const volatile void *address, site_t site);

/* Declares the statics of every object file, and charges them. */
void statics_declare_all(void);

/* Stops the program if the address is in the guard that follows the statics. */
void statics_blame_overrun(const volatile void *address, site_t site);

/* Forgets the locals from `mark` on. */
void locals_drop(size_t mark, site_t site);

/* The kernel has run into the guard below its stack. */
_Noreturn void locals_overflow(site_t site);

#endif

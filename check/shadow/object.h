/* Checks a core's accesses against its LDM objects: bounds, use after free, reads of unwritten bytes,
 * alignment and leaks. The caller must hold the serial lock. */
#ifndef SWEMU_CHECK_SHADOW_OBJECT_H
#define SWEMU_CHECK_SHADOW_OBJECT_H

#include "check/base/access.h"
#include "check/base/block.h"
#include "check/shadow/marks.h"
#include "ldm/object.h"

enum {
    FREED_KEPT = 16,
    ENDED_KEPT = 31,
};

struct allocation {
    struct ldm_object object;
    const void *kernel;
    unsigned spawn;
    uint8_t tag;
    site_t freed_at;
};

struct ended_local {
    struct ldm_object object;
    site_t site; /* of its function's return */
    uint64_t serial;
    uint8_t tag;
};

struct objects {
    const struct core *core;
    struct block_cache blocks; /* of main memory */

    /* Indexed by tag. `live` counts the objects that have the tag. */
    unsigned live[TAG_NONE + 1];
    const char *starts[TAG_NONE + 1];
    bool has_stray_pointer[TAG_NONE + 1]; /* a pointer from it has been passed on out of bounds */
    bool fetched[TAG_NONE + 1];           /* a get has written to it */
    bool is_unshared[TAG_NONE + 1];       /* no transfer can reach it */
    int32_t beginnings[TAG_NONE + 1];     /* the epoch in which a local or a block began, or 0 */
    uint8_t last_tag;

    struct allocation *allocations;
    size_t allocation_count;
    size_t allocation_capacity;
    struct allocation freed[FREED_KEPT];
    unsigned freed_count;

    struct ended_local ended[ENDED_KEPT]; /* by line, so that a hot function pushes out few others */
    uint64_t ended_count;
    const char *stack_pointer; /* on the host's stack, at the latest slow hook */
};

void objects_created(struct objects *objects, const struct ldm_object *object, unsigned spawn);
void objects_destroyed(struct objects *objects, const struct ldm_object *object, site_t site);
void objects_note_escape(struct objects *objects, const char *pointer, const char *base);

/* Reports an access that leaves its object. Returns whether it stays inside. */
bool objects_check_bounds(struct objects *objects, const struct checked_access *access);

/* The same. If the access leaves its object, `extent` has the words of that object, or none if it is gone. */
bool objects_check_extent(struct objects *objects, const struct checked_access *access,
                          struct address_range *extent);

/* For a load or a put that touches a word with unwritten bytes. */
void objects_check_written(struct objects *objects, const struct checked_access *access);

/* Reports a reply word that was never written: the hardware adds to it, so a request reads it. */
void objects_check_reply(struct objects *objects, const char *word, site_t site);

void objects_report_unset(const struct objects *objects, const struct swemu_variable *variable, site_t site);

/* After a store of bytes that come from LDM which is not all written. */
void objects_copy_unwritten(struct objects *objects, const struct checked_access *store, const char *source);

/* For a vector or a scalar whose address is not a multiple of its size. */
void objects_check_alignment(struct objects *objects, const struct checked_access *access);

void objects_check_leaks(struct objects *objects);

#endif

/* Looks up the objects in a core's LDM: statics, ldm_malloc blocks and the locals of live frames. The three
 * share one budget. Only the core itself, or the holder of the serial lock, may ask. */
#ifndef SWEMU_LDM_OBJECT_H
#define SWEMU_LDM_OBJECT_H

#include "ldm/region.h"

enum ldm_region ldm_region_of(const struct core *core, const volatile void *address);

/* The live object that holds the address, or NULL. The pointer is good until the core runs on. */
const struct ldm_object *ldm_object_at(const struct core *core, const volatile void *address);

struct ldm_usage ldm_usage_of(const struct core *core);

/* What is left of the running core's budget. */
size_t ldm_free_bytes(void);

/* Names an address for a message, wherever it is: "buffer", "buffer+16", "the ldm_malloc block", "0x1234".
 * Returns `text`. */
enum {
    ADDRESS_NAME_BYTES = 120
};
const char *address_name(const struct core *core, const volatile void *address,
                         char text[ADDRESS_NAME_BYTES]);

#endif

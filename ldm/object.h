/* The objects in a core's LDM: statics, ldm_malloc blocks and the locals of live frames. The three share
 * one budget. Only the core itself, or the holder of the serial lock,
 * may ask. */
#ifndef SWEMU_LDM_OBJECT_H
#define SWEMU_LDM_OBJECT_H

#include "abi/hooks.h"
#include "engine/core.h"

enum ldm_region {
    LDM_NONE, /* not LDM: main memory, or the core's private part of it (__thread, or the stack without -b) */
    LDM_STATIC,
    LDM_HEAP,
    LDM_STACK,
};

struct ldm_object {
    char *address;
    size_t bytes;
    enum ldm_region region;                /* LDM_STACK for a local even without -b */
    const struct swemu_variable *variable; /* NULL for a heap block */
    site_t site;                           /* where it was allocated; NULL for a static */
    bool is_exposed;                       /* the master has taken its IO_addr */
};

struct ldm_usage {
    size_t static_bytes; /* the common ones and the largest overlay */
    size_t heap_bytes;
    size_t stack_bytes; /* 0 without -b */
};

enum ldm_region ldm_region_of(const struct core *core, const volatile void *address);

/* The live object that holds the address, or NULL. The pointer is good until the core runs on. */
const struct ldm_object *ldm_object_at(const struct core *core, const volatile void *address);

struct ldm_usage ldm_usage_of(const struct core *core);

/* Names an address for a message, wherever it is: "buffer", "buffer+16", "the ldm_malloc block", "0x1234".
 * Returns `text`. */
enum {
    ADDRESS_NAME_BYTES = 120
};
const char *address_name(const struct core *core, const volatile void *address,
                         char text[ADDRESS_NAME_BYTES]);

#endif

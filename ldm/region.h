/* The regions of a core's LDM, the objects that live in them, and how much of the LDM they use. */
#ifndef SWEMU_LDM_REGION_H
#define SWEMU_LDM_REGION_H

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
    bool is_reached;                       /* by h2ldm */
};

struct ldm_usage {
    size_t static_bytes; /* the common ones and the largest overlay */
    size_t heap_bytes;
    size_t stack_bytes; /* 0 without -b */
};

#endif

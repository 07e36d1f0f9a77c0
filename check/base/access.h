/* A memory access, as every part of the checker sees it, and the numbers of the threads that make them. */
#ifndef SWEMU_CHECK_BASE_ACCESS_H
#define SWEMU_CHECK_BASE_ACCESS_H

#include "abi/check_hooks.h"
#include "check/base/content.h"
#include "dma/transfer.h"
#include "engine/core.h"

/* A thread is a slave core, known by its number, or the master of its group. */
enum {
    THREAD_MASTER = CHIP_CORES,
    THREADS,
};

/* A load, a store, or the LDM side of a transfer. `base` is the pointer that the address was derived from,
 * or NULL. */
struct checked_access {
    const char *address;
    const char *base;
    size_t bytes;
    unsigned flags; /* enum swemu_access_flags */
    bool writes;
    bool transfer;
    site_t site;
    struct stored_content content;
    const char *expression;      /* as for swemu_check_load */
    struct swemu_window *window; /* of a plain load, or NULL */
};

/* The tag of the base's LDM object, as it was when the program took the pointer. */
static inline uint8_t tag_in_flags(unsigned flags)
{
    return (uint8_t)(flags >> SWEMU_ACCESS_TAG_SHIFT);
}

enum {
    SITE_SLOTS = 256,
};

/* A hash that sites near each other do not share. It is the same in every run, since a program is loaded at a
 * multiple of 4096. */
static inline unsigned site_slot(site_t site)
{
    return (uintptr_t)site / 16 % SITE_SLOTS;
}

static inline bool in_slots(const volatile void *address)
{
    /* Another thread may be mapping the first slots, and sets their base before their size. */
    size_t bytes = __atomic_load_n(&slots.bytes, __ATOMIC_ACQUIRE);
    return bytes && (uintptr_t)address - (uintptr_t)slots.base < bytes;
}

static inline bool ranges_overlap(const char *one, size_t one_bytes, const char *other, size_t other_bytes)
{
    return one < other + other_bytes && other < one + one_bytes;
}

static inline bool transfer_is_get(const struct transfer *transfer)
{
    return transfer->op == TRANSFER_GET || transfer->op == TRANSFER_GET_PHYSICAL;
}

#endif

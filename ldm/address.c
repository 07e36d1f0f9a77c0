#include "ldm/address.h"

#include "engine/events.h"
#include "engine/host/lock.h"
#include "engine/slot.h"
#include "ldm/object.h"
#include "ldm/scratchpad.h"
#include "ldm/shared.h"

/* A pointer far past its array travels as its offset less this, so that it is negative too. */
#define FAR_BIAS ((intptr_t)1 << 44)

extern _Thread_local char swemu_ldm_start[];

static bool is_offset(intptr_t number)
{
    return number >= SWEMU_NULL_BYTES && number < (intptr_t)swemu_scratchpad.image_bytes;
}

/* Whether an address in the running core's slot is private main memory. All the rest counts as LDM, so that a
 * pointer a little outside its array does too. */
static bool is_private(const char *own)
{
    if (own >= scratchpad.image.start + swemu_scratchpad.image_bytes + LDM_OVERRUN_BYTES) {
        return own < scratchpad.spare_heap.start;
    }
    return own < scratchpad.host_stack.end && !ldm_holds_stack();
}

/* IO_addr gives the master an address that means one core's LDM for everyone. */
static bool is_exposed(const struct core *owner, const void *address)
{
    if (!LOAD_RELAXED(ldm_window_is_used) || ldm_region_of(owner, address) != LDM_STATIC) {
        return false;
    }
    const struct ldm_object *object = ldm_object_at(owner, address);
    return object && __atomic_load_n(&object->is_exposed, __ATOMIC_RELAXED);
}

void *swemu_own_host_address(void *address)
{
    const struct core *owner = core_owning(address);
    char *own = owner ? core_translate(owner, address, this_core) : NULL;
    return own && !is_private(own) && !is_exposed(owner, address) ? own : address;
}

/* Compiled code translates the next pointers into the same range by itself. Returns `own`, which is what
 * `pointer` means, `offset` bytes into that range. */
static void *remember_range(const void *pointer, char *own, size_t offset, size_t bytes)
{
    uintptr_t start = (uintptr_t)pointer - offset;
    size_t skipped = start == 0 ? SWEMU_NULL_BYTES : 0;
    swemu_scratchpad.alias = start + skipped;
    swemu_scratchpad.alias_bytes = bytes - skipped;
    swemu_scratchpad.alias_distance = (uintptr_t)own - (uintptr_t)pointer;
    return own;
}

/* Another core's LDM by a pointer that the program has made, or shared LDM; or else NULL. */
static void *reach_beyond(void *pointer)
{
    enum {
        CORE_SHIFT = 20
    };
    uintptr_t remote = (uintptr_t)pointer - LDM_REMOTE_BIT;
    size_t offset = remote % (1 << CORE_SHIFT);
    size_t bytes = swemu_scratchpad.image_bytes;
    char *own = remote >> CORE_SHIFT < CHIP_CORES
                    ? core_translate(this_core, scratchpad.image.start + offset,
                                     this_core->group->cores[remote >> CORE_SHIFT])
                    : shared_own(pointer, &offset, &bytes);
    if (own && remote >> CORE_SHIFT < CHIP_CORES && listener && listener->peer_reached) {
        listener->peer_reached(own);
        return own;
    }
    return own ? remember_range(pointer, own, offset, bytes) : NULL;
}

void *swemu_own_address(void *pointer)
{
    intptr_t number = (intptr_t)pointer;
    if (is_offset(number)) {
        return remember_range(pointer, scratchpad.image.start + number, (size_t)number,
                              swemu_scratchpad.image_bytes);
    }
    void *beyond = this_chip->features & CHIP_HAS_RMA ? reach_beyond(pointer) : NULL;
    if (beyond) {
        return beyond;
    }
    if (number < 0) {
        bool is_stray = number > -FAR_BIAS;
        return is_stray ? scratchpad.image.start + number + (number < -FAR_BIAS / 2 ? FAR_BIAS : 0) : pointer;
    }
    char *whole = number <= INT32_MAX ? (char *)(slots_high_bits() | (uintptr_t)number) : pointer;
    const struct core *owner = core_owning(whole);
    if (whole != pointer && (!owner || (owner != this_core && ldm_region_of(owner, whole) == LDM_NONE))) {
        return pointer;
    }
    char *own = swemu_own_host_address(whole);
    if (ldm_range_holds(&scratchpad.image, own) && !LOAD_RELAXED(ldm_window_is_used)) {
        remember_range(pointer, own, (size_t)(own - scratchpad.image.start), swemu_scratchpad.image_bytes);
    }
    return own;
}

void *swemu_stray_address(void *address)
{
    if (swemu_own_host_address(address) == address) {
        return address;
    }
    intptr_t offset = (intptr_t)address - (intptr_t)scratchpad.image.start;
    return (void *)(offset < 0 ? offset : offset - FAR_BIAS);
}

static size_t bytes_of_object_at(const char *address)
{
    const struct ldm_object *object = ldm_object_at(this_core, address);
    return object ? object->bytes : SIZE_MAX;
}

void *ldm_widen(unsigned low_bits)
{
    const struct ldm_table *tables[] = {&scratchpad.locals, &scratchpad.statics, &scratchpad.blocks};
    char *best = is_offset(low_bits) ? scratchpad.image.start + low_bits : NULL;
    size_t best_bytes = bytes_of_object_at(best);
    /* Several objects may match. A reply word is small, so the smallest is the likeliest. */
    for (size_t table = 0; table < sizeof tables / sizeof *tables; table++) {
        for (size_t i = tables[table]->count; i-- > 0;) {
            const struct ldm_object *object = &tables[table]->objects[i];
            size_t offset = (uint16_t)(low_bits - (uintptr_t)object->address);
            if (offset < object->bytes && object->bytes < best_bytes) {
                best = object->address + offset;
                best_bytes = object->bytes;
            }
        }
    }
    return best;
}

void *ldm_address_on(const struct core *core, const volatile void *pointer, bool is_kept)
{
    const struct core *owner = core_owning(pointer);
    if ((uintptr_t)pointer < this_chip->ldm_bytes) {
        pointer = swemu_ldm_start + (uintptr_t)pointer;
    }
    char *address = owner ? core_translate(owner, pointer, core) : core_local(core, pointer);
    if (core_owning(address) == core && ldm_region_of(core, address) == LDM_STATIC) {
        struct ldm_object *object = (struct ldm_object *)ldm_object_at(core, address);
        if (object) {
            __atomic_store_n(is_kept ? &object->is_exposed : &object->is_reached, true, __ATOMIC_RELAXED);
        }
    }
    return address;
}

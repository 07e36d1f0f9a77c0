/* On the machine an LDM address is a small number that means the LDM of whichever core uses it. Here each
 * core's LDM has host addresses of its own, so a pointer that reaches a core may name LDM in several ways:
 *
 *     a host address, in any core's LDM      as the program took it
 *     its low 32 bits                        it has passed through an int, unseen by the compiler
 *     an offset                              it was converted to an integer, or is a literal
 *     a negative number                      it points outside its array, as `tile - first_row` does
 *
 * On the SW26010-Pro a pointer may also name shared LDM (see shared.h), or one particular core's
 * (LDM_REMOTE_BIT).
 *
 * Pass every address that comes from a program through ldm_own before it is used. */
#ifndef SWEMU_LDM_ADDRESS_H
#define SWEMU_LDM_ADDRESS_H

#include "abi/hooks.h"
#include "engine/core.h"

/* The host address that the pointer means on the running core. */
static inline void *ldm_own(const volatile void *pointer)
{
    if ((uintptr_t)pointer - swemu_scratchpad.alias < swemu_scratchpad.alias_bytes) {
        return (void *)((uintptr_t)pointer + swemu_scratchpad.alias_distance);
    }
    bool may_be_foreign = (intptr_t)pointer < swemu_scratchpad.limit &&
                          (uintptr_t)pointer - swemu_scratchpad.slot >= swemu_scratchpad.slot_bytes;
    return may_be_foreign ? swemu_own_address((void *)pointer) : (void *)pointer;
}

/* The reply word of a descriptor, which has only 16 bits of its address. Assembly files work with the host's
 * addresses, so those bits may also be the end of one. */
void *ldm_widen(unsigned low_bits);

/* For a master: where `core` has what the pointer names. The pointer may also be to the master's own copy of
 * a thread-local variable. If the master keeps the address, slaves that are given it reach that core too. */
void *ldm_address_on(const struct core *core, const volatile void *pointer, bool is_kept);

#endif

/* Address translation for LDM. On the machine, one LDM address names a different memory on each core. Here
 * each core's LDM has its own host addresses (see ldm/address.h), so a pointer that came from another core
 * must be translated.
 *
 * A pointer that enters a function from a load, a parameter, a call or an integer is "raw". It is translated
 * once, where it enters, if it is dereferenced, indexed or compared. Where it is only passed on it stays
 * unchanged, since it may really be an integer. Run this after the optimiser. */
#ifndef SWEMU_COMPILER_LOWER_MEMORY_ADDRESSES_H
#define SWEMU_COMPILER_LOWER_MEMORY_ADDRESSES_H

#include "chip/chip.h"

#include <llvm-c/Types.h>

void addresses_translate(const struct chip *chip, LLVMModuleRef module);

#endif

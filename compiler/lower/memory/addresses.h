/* Makes an LDM address mean the LDM of the core that uses it, however it has travelled (see ldm/address.h).
 *
 * A pointer that enters a function from a load, a parameter, a call or an integer is "raw". It is translated
 * once, where it enters, if it is followed, indexed or compared; where it is only passed on, it stays as it
 * came, since it may be a number in disguise. Run this after the optimiser, which then sees nothing of it. */
#ifndef SWEMU_COMPILER_LOWER_MEMORY_ADDRESSES_H
#define SWEMU_COMPILER_LOWER_MEMORY_ADDRESSES_H

#include <llvm-c/Types.h>

void addresses_translate(LLVMModuleRef module);

#endif

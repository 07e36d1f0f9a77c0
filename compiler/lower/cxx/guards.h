/* The first call to reach a static local constructs it, and the library makes other threads sleep meanwhile.
 * A core must wait at a wait point instead, and the checker must see the order. So slave code takes a spin
 * lock around the library's calls. Add the locks before the wait points. */
#ifndef SWEMU_COMPILER_LOWER_CXX_GUARDS_H
#define SWEMU_COMPILER_LOWER_CXX_GUARDS_H

#include <llvm-c/Types.h>

void guards_add_locks(LLVMModuleRef module);

#endif

/* The static constructors of a slave's file. Those of shared variables run once, before main. Those of
 * per-core variables run on each core before its first kernel, and their destructors never run. */
#ifndef SWEMU_COMPILER_LOWER_CXX_CONSTRUCTORS_H
#define SWEMU_COMPILER_LOWER_CXX_CONSTRUCTORS_H

#include <llvm-c/Types.h>

/* Notes which variable each of clang's initialising functions is for. It must run before any inlining. */
void constructors_find_variables(LLVMModuleRef module);

/* Runs once the per-core variables are thread-local. */
void constructors_move_to_cores(LLVMModuleRef module);

#endif

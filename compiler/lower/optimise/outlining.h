/* LLVM's vectoriser, scheduler and register allocator take more than linear time in the length of a function.
 * So a very long function is cut into pieces, each a function of its own with the same name in the debug
 * information. The original keeps its locals, and calls the pieces in turn. */
#ifndef SWEMU_COMPILER_LOWER_OPTIMISE_OUTLINING_H
#define SWEMU_COMPILER_LOWER_OPTIMISE_OUTLINING_H

#include <llvm-c/Types.h>

/* Frames, costs and checks must be in place, since the pieces' own accesses are not the program's. A module
 * with such a function keeps its line tables, but loses the description of its variables. */
void outlining_cut_long_functions(LLVMModuleRef module);

#endif

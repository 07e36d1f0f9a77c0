/* Loop versioning for the checker. One call in front of a loop nest tests all the bytes that the nest can
 * reach through each pointer. If none of them needs a hook, the nest runs without its tests. Otherwise a copy
 * runs, which has them all. */
#ifndef SWEMU_COMPILER_LOWER_OPTIMISE_CLEAN_LOOPS_H
#define SWEMU_COMPILER_LOWER_OPTIMISE_CLEAN_LOOPS_H

#include <llvm-c/Types.h>

/* The passes that must run just before. They keep every access, and the order of them. */
#define CLEAN_LOOPS_PREPARATION "function(loop(loop-rotate),loop-simplify,lcssa)"

/* Leaves CLEAN_TEST and CLEAN_MARK for observe_accesses. */
void clean_loops_add(LLVMModuleRef module);

#endif

/* The transformations that swemu adds to LLVM's optimiser. lower.c sets their order. */
#ifndef SWEMU_COMPILER_LOWER_OPTIMISE_PASSES_H
#define SWEMU_COMPILER_LOWER_OPTIMISE_PASSES_H

#include "chip/chip.h"
#include "compiler/ir/ir.h"

#include <llvm-c/Types.h>

/* versioning.c: Loop versioning. Signed arithmetic wraps and any pointer may alias, so the optimiser alone
 * can seldom keep a loop's bound in a register, or vectorise the loop. A test in front of each loop nest
 * shows that no subscript overflows, and that no store reaches the integers and pointers that the nest keeps
 * reading. The nest is then optimised on those terms, and an unchanged copy runs when the test fails. */

/* The passes that must run just before. They leave subscripts as the source wrote them. */
#define VERSIONING_PREPARATION                                                                  \
    "function(sroa,early-cse,simplifycfg),function-attrs,"                                      \
    "cgscc(inline,function(sroa,early-cse,simplifycfg,loop(loop-rotate,loop-unroll-full),sroa," \
    "simplifycfg,early-cse,loop-mssa(licm),loop-simplify,lcssa))"

/* Each test passes through a call of GUARD_MARK, so that the timing model can leave it out. */
void versioning_add_guards(LLVMModuleRef module);

/* Removes those calls. */
void versioning_release_guards(LLVMModuleRef module);

/* clean_loops.c: Loop versioning for the checker. One call in front of a loop nest tests all the bytes that
 * the nest can reach through each pointer. If none of them needs a hook, the nest runs without its tests.
 * Otherwise a copy runs, which has them all. */

/* The passes that must run just before. They keep every access, and the order of them. */
#define CLEAN_LOOPS_PREPARATION "function(loop(loop-rotate),loop-simplify,lcssa)"

/* Leaves CLEAN_TEST and CLEAN_MARK for observe_accesses. */
void clean_loops_add(LLVMModuleRef module);

/* outlining.c: LLVM's vectoriser, scheduler and register allocator take more than linear time in the length
 * of a function. So a very long function is cut into pieces, each a function of its own with the same name in
 * the debug information. The original keeps its locals, and calls the pieces in turn. */

/* Frames, costs and checks must be in place, since the pieces' own accesses are not the program's. A module
 * with such a function keeps its line tables, but loses the description of its variables. */
void outlining_cut_long_functions(LLVMModuleRef module);

/* ports.c: Makes register messages cheaper. See "Register messages" in abi/hooks.h. */

/* For the plain body: keeps the ports' `next` pointers in registers, and answers most polls of a receive
 * queue in line. */
void ports_optimise(const struct chip *chip, LLVMModuleRef module);

/* For the checked and the timed body: does that for the receiving ports, and for the words of the meter that
 * each message updates. Returns whether mem2reg must run. */
bool ports_optimise_observed(LLVMModuleRef module);

/* widening.c: The machine keeps an int, signed or not, sign-extended in its 64-bit register. So an int keeps
 * its value where a long is expected: in a call without a prototype or with a wrong one, and for printf's
 * %ld. The hosts leave the upper half of such a register undefined. */

/* Passes and returns narrow integers as 64 bits. Afterwards the types of calls and of functions disagree, so
 * the optimiser must have finished. */
void widening_apply(LLVMModuleRef module);

#endif

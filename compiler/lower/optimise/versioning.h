/* Loop versioning. Signed arithmetic wraps and any pointer may alias, so the optimiser alone can seldom keep
 * a loop's bound in a register, or vectorise the loop. A test in front of each loop nest shows that no
 * subscript overflows, and that no store reaches the integers and pointers that the nest keeps reading. The
 * nest is then optimised on those terms, and an unchanged copy runs when the test fails. */
#ifndef SWEMU_COMPILER_LOWER_OPTIMISE_VERSIONING_H
#define SWEMU_COMPILER_LOWER_OPTIMISE_VERSIONING_H

#include <llvm-c/Types.h>

/* The passes that must run just before. They leave subscripts as the source wrote them. */
#define VERSIONING_PREPARATION                                                                  \
    "function(sroa,early-cse,simplifycfg),function-attrs,"                                      \
    "cgscc(inline,function(sroa,early-cse,simplifycfg,loop(loop-rotate,loop-unroll-full),sroa," \
    "simplifycfg,early-cse,loop-mssa(licm),loop-simplify,lcssa))"

/* Each test passes through a call of GUARD_MARK, so that the timing model can leave it out. */
void versioning_add_guards(LLVMModuleRef module);

/* Removes those calls. */
void versioning_release_guards(LLVMModuleRef module);

#endif

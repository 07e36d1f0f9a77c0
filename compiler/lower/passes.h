/* The passes that have no folder of their own. lower.c sets their order. */
#ifndef SWEMU_COMPILER_LOWER_PASSES_H
#define SWEMU_COMPILER_LOWER_PASSES_H

#include "compiler/unit.h"

#include <llvm-c/Types.h>

/* labels.c: Turns the addresses of labels into numbers, and each computed goto into a switch. A table of
 * labels is a variable, which all bodies of a function share, so it cannot hold the addresses of any one of
 * them. */

/* Run it on clang's own output, in which no label has a phi. */
void labels_number(LLVMModuleRef module);

/* undefined.c: Gives the machine's results to operations that C leaves undefined and programs still rely on.
 * Otherwise the optimiser would delete a division by a known zero, and turn a sum with an unset member of a
 * struct into NaN. */

/* Gives shifts by any count, and conversions of any number to an int, the machine's results. Pointer
 * arithmetic may leave its array. This must come before any pass. */
void undefined_define_arithmetic(LLVMModuleRef module);

/* Makes the division fault, and the unset number zero. Scalars must be in registers, and nothing folded yet.
 */
void undefined_settle(LLVMModuleRef module);

/* symbols.c: The names and types that the linker and the C library see. Until the prefix is added, every
 * phase sees a function under its name in the source. */

/* Makes a `void main` return 0. An int one that returns nothing does so already, since locals start at zero.
 */
void symbols_fix_main(LLVMModuleRef module);

/* Lets several files define one inline function, as the rules of C99 do and those of gnu89 do not. */
void symbols_merge_inlines(LLVMModuleRef module);

/* Adds slave_ to the names of functions. It comes last, or the optimiser would not recognise libm. */
bool symbols_add_prefix(const struct unit *unit, LLVMModuleRef module);

/* As -ffunction-sections does, so that the linker can tell which functions a program uses. */
void symbols_give_sections(LLVMModuleRef module);

/* wait_points.c: Wait points: calls to the runtime in the loops that may be waiting for another core, a
 * transfer or the master. Cores are cooperative threads, so such a loop must yield. The calls go in once
 * scalars are in registers, and before the optimiser can hoist the load of a flag out of its loop. */
void wait_points_insert(const struct unit *unit, LLVMModuleRef module);

/* sides.c: Keeps slaves out of the master's code. The linker sees to that for calls by name. For calls
 * through pointers, a master's file lists its functions, and a slave's file has the runtime look its callee
 * up. */
void sides_keep_apart(const struct unit *unit, LLVMModuleRef module);

/* calls.c: Keeps calls and stack frames as the runtime needs them. It finds a source line from a return
 * address, unwinds the stack after a fault, and detects an overflow by a guard page. So calls into other
 * files must not be merged with each other, or become tail calls. */

/* Before optimising: forbids merging calls into other files, and asks for unwind tables and stack probes. */
void calls_prepare(const struct unit *unit, LLVMModuleRef module);

/* After optimising: no call becomes a jump. */
void calls_keep_returns(LLVMModuleRef module);

/* Helpers are the functions named swemu.*, which stand for one Sunway instruction each. The timing model must
 * see them as calls, so this forbids inlining them. It returns whether any is used. */
bool calls_keep_helpers(LLVMModuleRef module);

/* Lets the always-inline pass take them, but for the one named `except`, which may be NULL. */
void calls_release_helpers(LLVMModuleRef module, const char *except);

/* meters.c: Before LICM keeps a variable in a register through a loop, it looks at all uses of the variable
 * in the whole module. Every loop of a slave's timed body adds to the meter, so that would take quadratic
 * time. Each function therefore has a variable of its own in place of the meter while it is optimised. */

/* Until meters_merge, no function that uses the meter may be inlined. */
void meters_separate(LLVMModuleRef module);
void meters_merge(LLVMModuleRef module);

#endif

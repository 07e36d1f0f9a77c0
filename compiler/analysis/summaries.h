/* Side-effect summaries of functions and loops, which go into the object file in the form that abi/hooks.h
 * describes. The runtime combines them across files, and so can tell that `while (!ready());` changes nothing
 * even if another file defines `ready`. */
#ifndef SWEMU_COMPILER_ANALYSIS_SUMMARIES_H
#define SWEMU_COMPILER_ANALYSIS_SUMMARIES_H

#include "abi/hooks.h"
#include "compiler/ir/slice.h"
#include "compiler/unit.h"

/* For a set of enum effect. It leaves out what calls into other files do. */
enum swemu_effect summary_kind_of(unsigned effects);

/* Summarises code whose own kind of effect is given, and which calls the functions in `callees`. The caller
 * frees it.
 */
char *summary_text(enum swemu_effect own, const struct slice *callees, enum side side, GHashTable *known);

/* Adds the instruction's callee, if it leads into another file. `known` is for effects_of. */
void summary_add_callee(const struct slice *callees, LLVMValueRef instruction, GHashTable *known);

/* Puts the summaries of the file's functions into its object. */
void summaries_publish(LLVMModuleRef module, enum side side, GHashTable *known);

#endif

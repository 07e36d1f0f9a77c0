/* Traces a pointer back to its root: the variable, parameter, load, call or phi that it is an offset from.
 * The trace also goes through integers, and through the calls that stand for a slave's casts (see
 * ir/marks.h). */
#ifndef SWEMU_COMPILER_ANALYSIS_POINTERS_H
#define SWEMU_COMPILER_ANALYSIS_POINTERS_H

#include "compiler/ir/ir.h"

/* The opcode of an instruction or a constant expression, or else 0. A call that stands for a cast is a cast.
 */
LLVMOpcode effective_opcode(LLVMValueRef value);

LLVMValueRef pointer_root(LLVMValueRef pointer);

/* Whether the pointer may differ from the start of its object. */
bool pointer_is_derived(LLVMValueRef pointer);

/* Whether two values are computed by the same expression. */
bool is_same_expression(LLVMValueRef one, LLVMValueRef other);

#endif

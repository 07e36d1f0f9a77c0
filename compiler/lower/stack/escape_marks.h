/* An escape mark is a call that passes a local's address to a function that does not exist. The optimiser
 * must then keep the local in memory, and assume that other code changes it. Release the marks before
 * generating code. */
#ifndef SWEMU_COMPILER_LOWER_STACK_ESCAPE_MARKS_H
#define SWEMU_COMPILER_LOWER_STACK_ESCAPE_MARKS_H

#include "compiler/lower/stack/locals.h"

#define ESCAPE_MARK "swemu_hold"

/* SROA then leaves the source's arrays in memory, where the checker can see their accesses. */
void escape_marks_add_arrays(LLVMModuleRef module);

/* A local has one address on all cores. So once any path lets that address out, another core may write the
 * local on every path, as a broadcast does. The first of these notes such locals, before the bodies are
 * copied. The second marks them, and also those whose address is stored in memory, which may take inlining to
 * rule out. */
void escape_marks_find_escapes(LLVMModuleRef module, const GPtrArray *locals);
void escape_marks_add_escapes(LLVMModuleRef module, const GPtrArray *locals, bool may_inline);

void escape_marks_release(LLVMModuleRef module);

#endif

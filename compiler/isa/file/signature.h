/* The signatures of abi/convention.h: C files publish them as weak symbols, and assembly files look them
 * up. So the linker matches them up, and the code must be ready to find none. */
#ifndef SWEMU_COMPILER_ISA_FILE_SIGNATURE_H
#define SWEMU_COMPILER_ISA_FILE_SIGNATURE_H

#include "compiler/ir/ir.h"
#include "compiler/unit.h"

/* Publishes how a module from clang defines functions, and how it calls those that it does not define. */
void signatures_publish(const struct unit *unit, LLVMModuleRef module);

/* These two build a pointer that is null if nothing is known. How does C call this assembly function? */
LLVMValueRef signature_given(const struct unit *unit, LLVMBuilderRef builder, const char *name);

/* And what does this function of C, or of a library, take? */
LLVMValueRef signature_taken(const struct unit *unit, LLVMBuilderRef builder, const char *name);

const char *signature_plain_name(const char *name); /* without slave_ */
bool signature_has_format(const char *name);

/* Whether the host passes a vector of 256 bits in one register. */
bool host_has_wide_registers(const struct unit *unit);

#endif

/* A plain `extern` may name another file's LDM variable, which only the link can know. It then binds the name
 * to the variable's offset (see compiler/driver/link/ldm_externs.c). So slave code takes the address of an
 * extern from a table that each core fills once, which costs the same as taking it from the GOT. */
#ifndef SWEMU_COMPILER_LOWER_MEMORY_EXTERNS_H
#define SWEMU_COMPILER_LOWER_MEMORY_EXTERNS_H

#include <llvm-c/Types.h>

struct externs *externs_new(LLVMModuleRef module);

/* Builds the load from the table, or returns NULL if the constant is neither a plain extern nor in shared
 * LDM. */
LLVMValueRef externs_build_address(struct externs *externs, LLVMBuilderRef builder, LLVMValueRef constant);

void externs_finish(struct externs *externs);

#endif

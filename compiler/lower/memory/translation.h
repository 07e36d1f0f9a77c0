/* Builds the inline fast path that translates one LDM address, as abi/hooks.h describes it. Building it
 * splits the block before the given instruction, and gives a value that is available there. */
#ifndef SWEMU_COMPILER_LOWER_MEMORY_TRANSLATION_H
#define SWEMU_COMPILER_LOWER_MEMORY_TRANSLATION_H

#include "abi/hooks.h"
#include "compiler/ir/ir.h"

enum translation {
    TRANSLATE_OWN,    /* to the running core's host address */
    TRANSLATE_STRAY,  /* a result of arithmetic, to a form that TRANSLATE_OWN gives back unchanged */
    TRANSLATE_OFFSET, /* to the integer that the machine would have */
};

/* `pointer` may also be a vector of pointers, except for TRANSLATE_OFFSET. */
LLVMValueRef translation_build(LLVMBuilderRef builder, enum translation translation, LLVMValueRef pointer,
                               LLVMValueRef before);

/* The address of a field of swemu_scratchpad, and its value as a 64-bit integer. */
#define SCRATCHPAD_FIELD(builder, field) translation_field(builder, offsetof(struct swemu_scratchpad, field))
#define SCRATCHPAD_LOAD(builder, field) translation_load(builder, offsetof(struct swemu_scratchpad, field))
LLVMValueRef translation_field(LLVMBuilderRef builder, size_t offset);
LLVMValueRef translation_load(LLVMBuilderRef builder, size_t offset);

#endif

/* A worklist of IR values without duplicates, for computing backward and forward slices. Walk `values` by
 * index while adding to it, and each value comes once. */
#ifndef SWEMU_COMPILER_IR_SLICE_H
#define SWEMU_COMPILER_IR_SLICE_H

#include "compiler/ir/ir.h"

typedef struct slice {
    GPtrArray *values;
    GHashTable *seen;
} Slice;

struct slice slice_new(void);
void slice_clear(struct slice *slice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Slice, slice_clear)

void slice_add(const struct slice *slice, LLVMValueRef value);
void slice_add_operands(const struct slice *slice, LLVMValueRef instruction);

/* Adds what the file's direct calls pass for a parameter. */
void slice_add_arguments(const struct slice *slice, LLVMValueRef parameter);

#endif

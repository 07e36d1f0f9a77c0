/* Finds the fields of a local DMA descriptor that are issued before they are set. Each field gets a flag and
 * an UNSET_MARK, as a scalar does in unset.h. Any use other than by dma.h's setters and dma() may set them
 * all. */
#ifndef SWEMU_COMPILER_LOWER_STACK_DESCRIPTORS_H
#define SWEMU_COMPILER_LOWER_STACK_DESCRIPTORS_H

#include "compiler/lower/stack/locals.h"

/* Run it before the setters are inlined. */
void descriptors_add_marks(LLVMModuleRef module, const GPtrArray *locals);

/* A mark has the local's number in its low 32 bits. Returns the field above them, such as "size", or NULL. */
const char *descriptors_field_of_mark(uint64_t number);

#endif

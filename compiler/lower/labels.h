/* Turns the addresses of labels into numbers, and each computed goto into a switch. A table of labels is a
 * variable, which all bodies of a function share, so it cannot hold the addresses of any one of them. */
#ifndef SWEMU_COMPILER_LOWER_LABELS_H
#define SWEMU_COMPILER_LOWER_LABELS_H

#include <llvm-c/Types.h>

/* Run it on clang's own output, in which no label has a phi. */
void labels_number(LLVMModuleRef module);

#endif

/* Adjusts the alignment of globals, loads and stores, so that a vector access that works on the machine never
 * traps on the host. */
#ifndef SWEMU_COMPILER_LOWER_MEMORY_ALIGNMENT_H
#define SWEMU_COMPILER_LOWER_MEMORY_ALIGNMENT_H

#include "compiler/unit.h"

#include <llvm-c/Types.h>

/* The least alignment of a variable. Programs load vectors from arrays that they never aligned, because the
 * machine's compiler does it for them. -faddress_align asks for more, of every array and struct. */
unsigned alignment_of_data(const struct unit *unit, LLVMTypeRef type, uint64_t bytes);

void alignment_raise_globals(const struct unit *unit, LLVMModuleRef module);

/* Keeps a misaligned vector from trapping on the host: the master allows it, and malloc here aligns to only
 * 16 bytes. The optimiser finds again the alignments that it can prove. */
void alignment_relax_accesses(LLVMModuleRef module);

#endif

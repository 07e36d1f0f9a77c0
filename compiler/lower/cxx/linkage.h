/* What C++ leaves to the linker to merge: inline functions, templates, vtables and type information. The two
 * sides share data, but each must keep its own code, and its own tables of code. */
#ifndef SWEMU_COMPILER_LOWER_CXX_LINKAGE_H
#define SWEMU_COMPILER_LOWER_CXX_LINKAGE_H

#include <llvm-c/Types.h>

/* Before the optimiser. An inline function that a slave's file only calls becomes static, since it gets no
 * stub, and the linker might otherwise choose it over another file's stub. A template's instance that may be
 * a kernel is kept for the master, even if every call of it is inlined. */
void linkage_settle_inlines(LLVMModuleRef module);

/* After the functions have their prefix. Gives it to their comdat groups and to the tables of code too. */
void linkage_separate_sides(LLVMModuleRef module);

#endif

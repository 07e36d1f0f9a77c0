/* The names and types that the linker and the C library see. Until the prefix is added, every phase sees a
 * function under its name in the source. */
#ifndef SWEMU_COMPILER_LOWER_SYMBOLS_H
#define SWEMU_COMPILER_LOWER_SYMBOLS_H

#include "compiler/unit.h"

#include <llvm-c/Types.h>

/* Makes a `void main` return 0. An int one that returns nothing does so already, since locals start at zero.
 */
void symbols_fix_main(LLVMModuleRef module);

/* Lets several files define one inline function, as the rules of C99 do and those of gnu89 do not. */
void symbols_merge_inlines(LLVMModuleRef module);

/* Adds slave_ to the names of functions. It comes last, or the optimiser would not recognise libm. */
bool symbols_add_prefix(const struct unit *unit, LLVMModuleRef module);

/* As -ffunction-sections does, so that the linker can tell which functions a program uses. */
void symbols_give_sections(LLVMModuleRef module);

#endif

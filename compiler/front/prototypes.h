/* Publishes the signatures of abi/convention.h from a master's source that GCC will compile, so that assembly
 * can call its functions. isa/file/signature.h does that for all other C. */
#ifndef SWEMU_COMPILER_FRONT_PROTOTYPES_H
#define SWEMU_COMPILER_FRONT_PROTOTYPES_H

#include <clang-c/Index.h>
#include <glib.h>

/* Appends their definitions, as C, for the functions that one top-level declaration defines. */
void prototypes_publish(CXCursor declaration, GString *definitions);

#endif

/* Translates one function of an assembly file: a stack frame, and all instructions that its entry reaches.
 * Code that two entries reach is translated once for each. */
#ifndef SWEMU_COMPILER_ISA_FILE_ROUTINE_H
#define SWEMU_COMPILER_ISA_FILE_ROUTINE_H

#include "compiler/isa/file/debug.h"
#include "compiler/isa/file/flow.h"

/* Writes the body of the emitter's function. Errors go to the listing. */
void routine_translate(struct emitter *emitter, struct debug *debug, struct listing *listing,
                       const struct label *entry, const struct path *path);

#endif

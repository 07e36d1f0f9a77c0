/* One function of an assembly file: everything that its entry reaches, around a frame. Code that two entries
 * reach is translated once for each. */
#ifndef SWEMU_COMPILER_ISA_FILE_ROUTINE_H
#define SWEMU_COMPILER_ISA_FILE_ROUTINE_H

#include "compiler/isa/file/debug.h"
#include "compiler/isa/file/flow.h"

/* Writes the body of the emitter's function. Errors go to the listing. */
void routine_translate(struct emitter *emitter, struct debug *debug, struct listing *listing,
                       const struct label *entry, const struct path *path);

#endif

/* Debug information for a translated file, so that faults, findings and profiles name its own lines. Describe
 * a function before locating any of its code, and finish before the module is used. */
#ifndef SWEMU_COMPILER_ISA_FILE_DEBUG_H
#define SWEMU_COMPILER_ISA_FILE_DEBUG_H

#include "compiler/isa/emitter.h"

struct debug;

struct debug *debug_new(LLVMModuleRef module, const char *path);
void debug_finish(struct debug *debug); /* and frees it */

void debug_describe_function(struct debug *debug, LLVMValueRef function, struct assembly_line origin);
void debug_describe_variable(struct debug *debug, LLVMValueRef global, const char *name,
                             struct assembly_line origin);

/* Gives a line of the function last described to whatever the emitter writes next. */
void debug_locate(struct debug *debug, struct emitter *emitter, struct assembly_line origin);

#endif

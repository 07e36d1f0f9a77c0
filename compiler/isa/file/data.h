/* The data sections of an assembly file. Compiled code reaches its data by offsets from a section's start, so
 * each section is one variable, and its global labels are aliases into that. */
#ifndef SWEMU_COMPILER_ISA_FILE_DATA_H
#define SWEMU_COMPILER_ISA_FILE_DATA_H

#include "compiler/isa/file/debug.h"

/* Works out the data's expressions, and so which labels have their address taken. */
void data_resolve(struct listing *listing);

/* Adds the variables, and their labels to the emitter's symbols, in which the functions must be already. */
void data_define(struct emitter *emitter, struct debug *debug, struct listing *listing);

#endif

/* Side-effect analysis: the set of things that an instruction does, as far as the wait analysis needs to
 * know. A call has the effects of its callee if that is in the same file, and those of its row in
 * abi/call_table.h if it is the runtime's. */
#ifndef SWEMU_COMPILER_ANALYSIS_EFFECTS_H
#define SWEMU_COMPILER_ANALYSIS_EFFECTS_H

#include "compiler/ir/ir.h"

enum effect {
    EFFECT_CHANGES = 1 << 0,  /* doing it twice is not the same as doing it once */
    EFFECT_READS = 1 << 1,    /* an ordinary load */
    EFFECT_VOLATILE = 1 << 2, /* a volatile or atomic load */
    EFFECT_STATUS = 1 << 3,   /* it reads the state of a message queue */
    EFFECT_ATOMIC = 1 << 4,   /* a read-modify-write */
    EFFECT_CLOCK = 1 << 5,
    EFFECT_FENCE = 1 << 6,
    EFFECT_UNKNOWN = 1 << 7, /* a call into another file */
    EFFECT_POLLS = 1 << 8,   /* a change that waiting may take: a get, a barrier, a try at a lock */
    EFFECT_WORKS = 1 << 9,   /* any other change that is known, or floating-point arithmetic */
    EFFECT_JOINS = 1 << 10,  /* it asks whether cores have finished */
};

/* `known` is a table without key or value functions, in which the effects of whole functions collect. */
unsigned effects_of(GHashTable *known, LLVMValueRef instruction);
unsigned effects_of_function(GHashTable *known, LLVMValueRef function);

/* Such a store is not the program's own, and has no effect. */
bool stores_debug_copy(LLVMValueRef instruction);

/* Old code makes counts and ids volatile, but no other thread can change a local whose address is not taken.
 */
bool is_private_local(LLVMValueRef address);

#endif

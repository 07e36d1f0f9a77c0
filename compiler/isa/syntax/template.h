/* An asm statement as LLVM holds it: its text, and how its operands map to the call's arguments and results.
 * Bindings point into the call, so use them before it is erased. */
#ifndef SWEMU_COMPILER_ISA_SYNTAX_TEMPLATE_H
#define SWEMU_COMPILER_ISA_SYNTAX_TEMPLATE_H

#include "compiler/ir/ir.h"

struct binding {
    LLVMValueRef argument; /* NULL for an output that the call returns */
    unsigned result;       /* and which of its results that is */
    int tied_to;           /* the output that this input gives its first value, or -1 */
    bool in_memory;        /* the argument is the operand's address */
    LLVMTypeRef pointee;   /* so it is here, but the operand, of this type, belongs in a register */
    bool output;
    bool may_share; /* an output that is neither "=&r" nor "+r", and so may get an input's register */
    bool immediate;
};

struct template
{
    GString *text;     /* with %N for each operand in a register, as the programmer wrote it */
    GArray *bindings;  /* one for each operand */
    bool for_the_host; /* a constraint names a register of the host */
};

/* `serial` is what %= stands for. */
struct template *template_new(LLVMValueRef call, unsigned serial);
void template_free(struct template *template);

static inline struct binding *template_binding(const struct template *template, unsigned index)
{
    return &g_array_index(template->bindings, struct binding, index);
}

#endif

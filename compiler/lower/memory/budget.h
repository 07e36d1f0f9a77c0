/* The link-time budget of LDM statics. Each object lists its own in a section that is not loaded, which the
 * linker concatenates, also under -r; budget_check reads the result. */
#ifndef SWEMU_COMPILER_LOWER_MEMORY_BUDGET_H
#define SWEMU_COMPILER_LOWER_MEMORY_BUDGET_H

#include "chip/chip.h"
#include "compiler/ir/ir.h"

struct ldm_static {
    const char *name;
    const char *symbol;  /* NULL for a static; all definitions of one symbol are one variable */
    const char *overlay; /* the __thread_kernel group, or NULL */
    struct ir_place place;
    uint64_t bytes;
    uint64_t alignment;
};

void budget_record(LLVMModuleRef module, const struct ldm_static *variable);

/* Whether a linked program's LDM statics fit. If not, it lists the largest. If the program has several
 * __thread_kernel groups, `overlays` receives the commands of a linker script that make them overlap. */
bool budget_check(const struct chip *chip, const char *program, GString *overlays);

#endif

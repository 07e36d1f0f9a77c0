/* Stands in for phases that are not written yet. Delete each function when the real one lands. */
#include "compiler/diagnostic.h"
#include "compiler/isa/isa.h"
#include "compiler/observe/observe.h"

bool isa_lower_inline(const struct unit *unit G_GNUC_UNUSED, LLVMModuleRef module G_GNUC_UNUSED)
{
    return true;
}

LLVMModuleRef isa_translate_file(const struct unit *unit, LLVMContextRef context G_GNUC_UNUSED,
                                 const char *text G_GNUC_UNUSED, size_t bytes G_GNUC_UNUSED)
{
    diagnose_error(unit->path, 0, "assembly files are not supported yet");
    return NULL;
}

void observe_accesses(const struct unit *unit G_GNUC_UNUSED, LLVMModuleRef module G_GNUC_UNUSED)
{
}

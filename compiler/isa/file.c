#include "compiler/diagnostic.h"
#include "compiler/isa/isa.h"

LLVMModuleRef isa_translate_file(const struct unit *unit, LLVMContextRef context, const char *text,
                                 size_t bytes)
{
    (void)context;
    (void)text;
    (void)bytes;
    diagnose_error(unit->path, 0, "assembly files are not supported");
    return NULL;
}

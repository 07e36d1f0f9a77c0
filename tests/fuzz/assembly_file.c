/* A whole assembly file is refused, or becomes a valid module. */
#include "compiler/isa/isa.h"
#include "tests/fuzz/target.h"

#include <glib.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct unit unit = {.chip = &sw26010,
                        .path = "input.s",
                        .side = SIDE_SLAVE,
                        .language = LANGUAGE_ASSEMBLY,
                        .cpu = "x86-64-v3",
                        .fused = true};
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)bytes);
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = isa_translate_file(&unit, context, text->str, text->len);
    if (module) {
        LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
        LLVMDisposeModule(module);
    }
    LLVMContextDispose(context);
    return 0;
}

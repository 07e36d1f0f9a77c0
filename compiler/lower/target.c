#include "compiler/lower/target.h"

#include "compiler/diagnostic.h"
#include "compiler/lower/ir.h"

#include <elf.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

#ifdef __x86_64__
#define HOST_IS_X86 true
#else
#define HOST_IS_X86 false
#endif

enum {
    LARGE_DATA_BYTES = 65536 /* GCC's threshold too */
};

static LLVMTargetMachineRef create_machine(const struct unit *unit, LLVMTargetRef target, const char *triple)
{
    LLVMCodeGenOptLevel level = unit->optimisation > 0 ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelLess;
    /* Programs have gigabytes of static arrays. Elsewhere the default model reaches 4 GB, and none more. */
    LLVMCodeModel model = HOST_IS_X86 ? LLVMCodeModelMedium : LLVMCodeModelDefault;
    if (strcmp(unit->cpu, "native") != 0) {
        return LLVMCreateTargetMachine(target, triple, HOST_IS_X86 ? unit->cpu : "generic", "", level,
                                       LLVMRelocPIC, model);
    }
    char *cpu = LLVMGetHostCPUName();
    char *features = LLVMGetHostCPUFeatures();
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(target, triple, cpu, features, level, LLVMRelocPIC, model);
    LLVMDisposeMessage(cpu);
    LLVMDisposeMessage(features);
    return machine;
}

LLVMTargetMachineRef target_create(const struct unit *unit, LLVMModuleRef module)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
    if (LLVMGetTarget(module)[0] == '\0') {
        char *triple = LLVMGetDefaultTargetTriple();
        LLVMSetTarget(module, triple);
        LLVMDisposeMessage(triple);
    }
    LLVMTargetRef target = NULL;
    char *error = NULL;
    if (LLVMGetTargetFromTriple(LLVMGetTarget(module), &target, &error)) {
        diagnose_error(unit->path, 0, "LLVM cannot compile for this host: %s", error);
        LLVMDisposeMessage(error);
        return NULL;
    }
    LLVMTargetMachineRef machine = create_machine(unit, target, LLVMGetTarget(module));
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    return machine;
}

void target_run_passes(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *passes)
{
    g_autoptr(GString) pipeline = g_string_new(passes);
    if (LLVM_VERSION_MAJOR >= 18) {
        /* When named by hand, it aborts unless one round settles everything. */
        g_string_replace(pipeline, "instcombine", "instcombine<no-verify-fixpoint>", 0);
    }
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, pipeline->str, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (error) {
        g_error("swemu does not know this release of LLVM: %s", LLVMGetErrorMessage(error));
    }
}

void target_add_note(LLVMModuleRef module, const char *section, const char *data, size_t bytes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, ".pushsection %s,\"\",%%progbits\n.ascii \"", section);
    for (size_t i = 0; i < bytes; i++) {
        g_string_append_printf(text, g_ascii_isalnum(data[i]) ? "%c" : "\\%03o", (unsigned char)data[i]);
    }
    g_string_append(text, "\"\n.popsection\n");
    LLVMAppendModuleInlineAsm(module, text->str, text->len);
}

/* Left in .bss, a huge array would push the libraries' variables out of their code's reach. Newer releases of
 * LLVM see to this themselves. */
static void move_large_arrays_away(LLVMModuleRef module)
{
    bool any = false;
    IR_EACH_GLOBAL (global, module) {
        LLVMValueRef value = LLVMGetInitializer(global);
        const char *section = LLVMGetSection(global);
        if (value && LLVMIsNull(value) && (!section || !*section) && !LLVMIsThreadLocal(global) &&
            !LLVMIsGlobalConstant(global) && LLVMGetLinkage(global) != LLVMCommonLinkage &&
            !LLVMGetComdat(global) && ir_bytes(module, LLVMTypeOf(value)) > LARGE_DATA_BYTES) {
            LLVMSetSection(global, ".lbss");
            any = true;
        }
    }
    if (any) {
        static const char declaration[] = ".pushsection .lbss,\"aw\",@nobits\n.popsection\n";
        LLVMAppendModuleInlineAsm(module, declaration, strlen(declaration));
    }
}

/* LLVM has no way to say the same of a tentative definition, so this says it in the finished object. */
static void mark_large_commons(char *object)
{
    enum {
        LARGE_COMMON = 0xff02 /* SHN_X86_64_LCOMMON */
    };
    const Elf64_Ehdr *header = (const void *)object;
    const Elf64_Shdr *sections = (const void *)(object + header->e_shoff);
    size_t count = header->e_shnum ? header->e_shnum : sections[0].sh_size;
    for (const Elf64_Shdr *section = sections; section < sections + count; section++) {
        Elf64_Sym *symbols = (void *)(object + section->sh_offset);
        for (size_t i = 0; section->sh_type == SHT_SYMTAB && i < section->sh_size / sizeof *symbols; i++) {
            if (symbols[i].st_shndx == SHN_COMMON && symbols[i].st_size > LARGE_DATA_BYTES) {
                symbols[i].st_shndx = LARGE_COMMON;
            }
        }
    }
}

GBytes *target_emit(const struct unit *unit, LLVMTargetMachineRef machine, LLVMModuleRef module)
{
    if (HOST_IS_X86 && LLVM_VERSION_MAJOR < 18) {
        move_large_arrays_away(module);
    }
    char *error = NULL;
    LLVMMemoryBufferRef buffer = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &error, &buffer)) {
        diagnose_error(unit->path, 0, "cannot generate code: %s", error);
        LLVMDisposeMessage(error);
        return NULL;
    }
    size_t bytes = LLVMGetBufferSize(buffer);
    char *object = g_memdup2(LLVMGetBufferStart(buffer), bytes);
    LLVMDisposeMemoryBuffer(buffer);
    if (HOST_IS_X86) {
        mark_large_commons(object);
    }
    return g_bytes_new_take(object, bytes);
}

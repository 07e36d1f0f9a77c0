/* The text of an asm statement is refused, or becomes valid code. It is written as in LLVM, where $0 is an
 * operand and $$0 a register. Operands 0 to 3 are outputs and 4 to 7 inputs, each a long, a double, a
 * doublev4 and a floatv4; 8 is a constant. An input that starts with a space is the master's. Each input is
 * tried for both chips, and the vectors of a slave have that chip's width. */
#include "compiler/isa/isa.h"
#include "tests/fuzz/target.h"

#include <glib.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>

static void add_statement(LLVMModuleRef module, GString *text, unsigned lanes)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef word = LLVMInt64TypeInContext(context);
    LLVMTypeRef real = LLVMDoubleTypeInContext(context);
    LLVMTypeRef types[] = {word, real, LLVMVectorType(real, lanes),
                           LLVMVectorType(LLVMFloatTypeInContext(context), lanes), word};
    LLVMTypeRef results = LLVMStructTypeInContext(context, types, 4, false);
    LLVMTypeRef type = LLVMFunctionType(results, types, 5, false);
    LLVMValueRef function = LLVMAddFunction(module, "f", type);
    LLVMValueRef operands[5];
    LLVMGetParams(function, operands);
    operands[4] = LLVMConstInt(word, 3, false);

    char constraints[] = "=r,=&r,=r,=r,r,r,r,r,i,~{memory}";
    LLVMValueRef statement = LLVMGetInlineAsm(type, text->str, text->len, constraints, sizeof constraints - 1,
                                              true, false, LLVMInlineAsmDialectATT, false);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMBuildRet(builder, LLVMBuildCall2(builder, type, statement, operands, 5, ""));
    LLVMDisposeBuilder(builder);
}

static void translate(const struct chip *chip, GString *text)
{
    struct unit unit = {.chip = chip,
                        .path = "input.c",
                        .side = *text->str == ' ' ? SIDE_MASTER : SIDE_SLAVE,
                        .cpu = "x86-64-v3",
                        .fused = true};
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("input", context);
    add_statement(module, text, unit.side == SIDE_SLAVE ? chip->vector_bytes / sizeof(double) : 4);
    if (isa_lower_inline(&unit, module)) {
        LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
    }
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)bytes);
    translate(&sw26010, text);
    translate(&sw26010pro, text);
    return 0;
}

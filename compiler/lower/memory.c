#include "compiler/lower/memory.h"

#include "compiler/lower/ir.h"
#include "engine/chip.h"

#include <string.h>

enum {
    SAFE_ALIGNMENT = 8 /* no instruction of the host insists on this much or less */
};

void memory_align_globals(LLVMModuleRef module)
{
    IR_EACH_GLOBAL (global, module) {
        const char *section = LLVMGetSection(global);
        bool packed_by_user = section && *section && !g_str_has_prefix(section, "swemu");
        if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) != LLVMPrivateLinkage && !packed_by_user &&
            !g_str_has_prefix(ir_name(global), "llvm.") &&
            ir_bytes(module, LLVMGlobalGetValueType(global)) >= CHIP_VECTOR_BYTES) {
            LLVMSetAlignment(global, MAX(LLVMGetAlignment(global), CHIP_VECTOR_BYTES));
        }
    }
}

static void allow_misalignment(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
        if (LLVMGetAlignment(instruction) > SAFE_ALIGNMENT &&
            LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic) {
            LLVMSetAlignment(instruction, SAFE_ALIGNMENT);
        }
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        ir_remove_attribute(instruction, 1, "align");
        ir_remove_attribute(instruction, 2, "align");
    }
}

void memory_allow_misalignment(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module) {
        IR_EACH_BLOCK (block, function) {
            IR_EACH_INSTRUCTION (instruction, block) {
                allow_misalignment(instruction);
            }
        }
    }
}

static LLVMValueRef alias_tag(LLVMContextRef context, const char *name)
{
    LLVMMetadataRef root = LLVMMDStringInContext2(context, "swemu globals", strlen("swemu globals"));
    LLVMMetadataRef zero = LLVMValueAsMetadata(ir_int64(context, 0));
    LLVMMetadataRef fields[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                                LLVMMDNodeInContext2(context, &root, 1), zero};
    LLVMMetadataRef type = LLVMMDNodeInContext2(context, fields, G_N_ELEMENTS(fields));
    return LLVMMetadataAsValue(context,
                               LLVMMDNodeInContext2(context, (LLVMMetadataRef[]){type, type, zero}, 3));
}

static bool stores_floating_point(LLVMValueRef instruction)
{
    if (!LLVMIsAStoreInst(instruction)) {
        return false;
    }
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    LLVMTypeKind kind =
        LLVMGetTypeKind(LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type);
    return kind == LLVMDoubleTypeKind || kind == LLVMFloatTypeKind;
}

static bool loads_lone_global(LLVMValueRef instruction)
{
    LLVMValueRef global =
        LLVMIsALoadInst(instruction) ? ir_strip_casts(LLVMGetOperand(instruction, 0)) : NULL;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
    return global && LLVMIsAGlobalVariable(global) &&
           LLVMGlobalGetValueType(global) == LLVMTypeOf(instruction) &&
           (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind);
}

/* A pun on a global that the optimiser can see is still safe: it goes by the tags only when in doubt. */
void memory_separate_globals(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    unsigned kind = LLVMGetMDKindIDInContext(context, "tbaa", strlen("tbaa"));
    LLVMValueRef number = alias_tag(context, "floating point");
    LLVMValueRef global = alias_tag(context, "lone global");
    IR_EACH_FUNCTION (function, module) {
        IR_EACH_BLOCK (block, function) {
            IR_EACH_INSTRUCTION (instruction, block) {
                if (stores_floating_point(instruction) &&
                    LLVMIsAGetElementPtrInst(ir_strip_casts(LLVMGetOperand(instruction, 1)))) {
                    LLVMSetMetadata(instruction, kind, number);
                } else if (loads_lone_global(instruction)) {
                    LLVMSetMetadata(instruction, kind, global);
                }
            }
        }
    }
}

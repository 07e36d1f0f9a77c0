/* Passes and returns narrow integers as 64 bits. */
#include "compiler/lower/optimise/passes.h"

#include "compiler/ir/runtime_calls.h"

static bool is_narrow(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 32;
}

/* clang marks an unsigned char, short or _Bool as zeroext, but on some hosts only. An unmarked one is left
 * with its sign. */
static LLVMValueRef widen(LLVMBuilderRef builder, LLVMValueRef value, bool is_unsigned)
{
    bool has_sign = !is_unsigned && ir_integer_bits(value) > 1;
    return LLVMBuildIntCast2(builder, value, LLVMInt64TypeInContext(ir_context_of(value)), has_sign, "");
}

/* Whether the callee may read an argument with another type than the call gives it. */
static bool may_disagree(LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    if (!callee) {
        return !LLVMIsAInlineAsm(LLVMGetCalledValue(call));
    }
    if (LLVMGetIntrinsicID(callee) || g_str_has_prefix(ir_name(callee), "swemu_")) {
        return false;
    }
    return LLVMIsDeclaration(callee) || ir_is_replaceable(callee) || LLVMIsFunctionVarArg(type) ||
           type != LLVMGlobalGetValueType(callee);
}

static void widen_arguments(LLVMBuilderRef builder, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = g_newa(LLVMValueRef, count + 1);
    LLVMTypeRef *types = g_newa(LLVMTypeRef, count + 1);
    bool any = false;
    ir_position_before(builder, call);
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = LLVMGetOperand(call, i);
        if (is_narrow(LLVMTypeOf(arguments[i]))) {
            arguments[i] = widen(builder, arguments[i], ir_has_attribute(call, i + 1, "zeroext"));
            any = true;
        }
        types[i] = LLVMTypeOf(arguments[i]);
    }
    if (!any) {
        return;
    }
    LLVMTypeRef old = LLVMGetCalledFunctionType(call);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMGetReturnType(old), types, LLVMCountParamTypes(old), LLVMIsFunctionVarArg(old));
    LLVMValueRef callee = LLVMGetCalledValue(call);
    LLVMValueRef wide = LLVMIsAInvokeInst(call)
                            ? LLVMBuildInvoke2(builder, type, callee, arguments, count,
                                               LLVMGetNormalDest(call), LLVMGetUnwindDest(call), "")
                            : LLVMBuildCall2(builder, type, callee, arguments, count, "");
    LLVMSetInstructionCallConv(wide, LLVMGetInstructionCallConv(call));
    ir_copy_attributes(call, wide, LLVMAttributeFunctionIndex);
    ir_copy_attributes(call, wide, LLVMAttributeReturnIndex);
    for (unsigned i = 0; i < count; i++) {
        if (arguments[i] == LLVMGetOperand(call, i)) {
            ir_copy_attributes(call, wide, i + 1);
        }
    }
    ir_replace(call, wide);
}

static void widen_result(LLVMBuilderRef builder, LLVMValueRef function)
{
    bool is_unsigned = ir_has_attribute(function, LLVMAttributeReturnIndex, "zeroext");
    LLVMValueRef wide = ir_with_result_type(function, LLVMInt64TypeInContext(ir_context_of(function)));
    IR_EACH_RETURN (end, wide) {
        ir_position_before(builder, end);
        LLVMSetOperand(end, 0, widen(builder, LLVMGetOperand(end, 0), is_unsigned));
    }
}

/* The host's C library does not widen its results, so a caller that declares such a function as long must. */
static void widen_library_result(LLVMBuilderRef builder, LLVMValueRef call)
{
    LLVMContextRef context = ir_context_of(call);
    if (LLVMTypeOf(call) == LLVMInt64TypeInContext(context) && LLVMIsACallInst(call) && ir_callee(call) &&
        LLVMIsDeclaration(ir_callee(call)) && libc_returns_signed_int(ir_callee_name(call))) {
        ir_position_before(builder, LLVMGetNextInstruction(call));
        LLVMValueRef low = LLVMBuildTrunc(builder, call, LLVMInt32TypeInContext(context), "");
        LLVMReplaceAllUsesWith(call, widen(builder, low, false));
        LLVMSetOperand(low, 0, call);
    }
}

void widening_apply(LLVMModuleRef module)
{
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    g_autoptr(GPtrArray) narrow_results = g_ptr_array_new();
    IR_EACH_FUNCTION (function, module) {
        IR_EACH_INSTRUCTION_SAFE (call, function) {
            if (ir_is_call(call) && may_disagree(call)) {
                widen_library_result(builder, call);
                widen_arguments(builder, call);
            }
        }
        if (!LLVMIsDeclaration(function) && is_narrow(LLVMGetReturnType(LLVMGlobalGetValueType(function)))) {
            g_ptr_array_add(narrow_results, function);
        }
    }
    EACH_POINTER (LLVMValueRef, function, narrow_results) {
        widen_result(builder, function);
    }
}

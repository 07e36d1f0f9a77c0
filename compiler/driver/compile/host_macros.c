#include "compiler/driver/compile/host_macros.h"

#include "compiler/driver/words.h"

/* Those of clang and of GCC, for every instruction set that target.c knows. */
/* clang-format off */
static const char *const names[] = {
#if defined(__x86_64__)
    "__x86_64__", "__x86_64", "__amd64__", "__amd64", "__k8__", "__k8", "__tune_k8__",
    "__code_model_small__", "__code_model_medium__", "__MMX__", "__MMX_WITH_SSE__", "__FXSR__", "__SSE__",
    "__SSE2__", "__SSE_MATH__", "__SSE2_MATH__", "__SEG_FS", "__SEG_GS", "__seg_fs", "__seg_gs",
    "__ATOMIC_HLE_ACQUIRE", "__ATOMIC_HLE_RELEASE", "__GCC_ASM_FLAG_OUTPUTS__", "__SSE3__", "__SSSE3__",
    "__SSE4_1__", "__SSE4_2__", "__CRC32__", "__LAHF_SAHF__", "__POPCNT__", "__AVX__", "__AVX2__",
    "__BMI__", "__BMI2__", "__F16C__", "__FMA__", "__LZCNT__", "__MOVBE__", "__XSAVE__", "__AVX512F__",
    "__AVX512BW__", "__AVX512CD__", "__AVX512DQ__", "__AVX512VL__", "__EVEX256__", "__EVEX512__",
#else
    "__aarch64__", "__AARCH64EL__", "__AARCH64_CMODEL_SMALL__", "__GCC_ASM_FLAG_OUTPUTS__",
    "__ARM_64BIT_STATE", "__ARM_ACLE", "__ARM_ACLE_VERSION", "__ARM_ALIGN_MAX_PWR",
    "__ARM_ALIGN_MAX_STACK_PWR", "__ARM_ARCH", "__ARM_ARCH_8A", "__ARM_ARCH_ISA_A64", "__ARM_ARCH_PROFILE",
    "__ARM_FEATURE_CLZ", "__ARM_FEATURE_DIRECTED_ROUNDING", "__ARM_FEATURE_DIV", "__ARM_FEATURE_FMA",
    "__ARM_FEATURE_IDIV", "__ARM_FEATURE_LDREX", "__ARM_FEATURE_NUMERIC_MAXMIN", "__ARM_FEATURE_UNALIGNED",
    "__ARM_FP", "__ARM_FP16_ARGS", "__ARM_FP16_FORMAT_IEEE", "__ARM_NEON", "__ARM_NEON_FP",
    "__ARM_NEON_SVE_BRIDGE", "__ARM_PCS_AAPCS64", "__ARM_PREFETCH_RANGE", "__ARM_SIZEOF_MINIMAL_ENUM",
    "__ARM_SIZEOF_WCHAR_T", "__ARM_STATE_ZA", "__ARM_STATE_ZT0",
#endif
};
/* clang-format on */

void host_macros_hide(GPtrArray *command)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        words_add_printf(command, "-U%s", names[i]);
    }
}

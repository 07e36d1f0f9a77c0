#include "compiler/driver/compile/dialect.h"

#include "compiler/driver/command/sanitizer_flags.h"
#include "compiler/driver/compile/host_macros.h"
#include "compiler/driver/include_folders.h"
#include "compiler/driver/messages.h"
#include "compiler/driver/open_mpi.h"
#include "compiler/driver/words.h"

#include <string.h>

static const char *const common_flags[] = {
    "-fno-strict-aliasing",
    "-fwrapv",
    "-fno-math-errno",
    "-fsigned-char",
    "-fno-stack-protector",
    "-flax-vector-conversions=all",
    "-fheinous-gnu-extensions",
    "-Qunused-arguments",
    NULL,
};

static const char *const c_flags[] = {
    "-fcommon",
    "-fgnu89-inline",
    "-Wno-error=return-type",
    "-Wno-error=return-mismatch",
    "-Wno-error=int-conversion",
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=incompatible-function-pointer-types",
    NULL,
};

static const char *const cxx_flags[] = {
    "-Wno-error=address-of-temporary",
    "-Wno-error=non-pod-varargs",
    "-Wno-c++11-narrowing",
    "-Wno-reserved-user-defined-literal",
    "-Wno-register",
    "-Wno-c++11-compat-deprecated-writable-strings",
    "-Wno-writable-strings",
    NULL,
};

/* These follow the user's flags, so that -Wall does not bring them back. */
static const char *const silenced[] = {
    /* The vendor's own examples are written so. */
    "-Wno-implicit-int",
    "-Wno-incompatible-pointer-types-discards-qualifiers",
    "-Wno-deprecated-non-prototype",
    "-Wno-main-return-type",
    "-Wno-empty-body",
    "-Wno-invalid-source-encoding",
    "-Wno-deprecated-attributes", /* of a vector type that is made with __mode__ */
    /* clang keeps quiet about these inside a macro, but it sees our text with the macros expanded. */
    "-Wno-parentheses-equality",
    "-Wno-self-assign",
    "-Wno-tautological-compare",
    "-Wno-unused-value",
    "-Wno-constant-logical-operand",
    "-Wno-misleading-indentation",
    "-Wno-unused-function",
    /* These are about our way of compiling. */
    "-Wno-psabi",
    "-Wno-gnu-line-marker",
    "-Wno-unknown-warning-option",
    "-Wno-ignored-optimization-argument",
    NULL,
};

/* The SW26010-Pro has no other compiler. */
static bool is_gcc(const struct request *request)
{
    return request->tool->traits & TRAIT_GCC || request->target.chip == &sw26010pro;
}

const char *dialect_standard(const struct request *request, enum language language)
{
    bool is_cxx = language == LANGUAGE_CXX;
    if (request->standard && (strstr(request->standard, "++") != NULL) == is_cxx) {
        return request->standard;
    }
    if (is_gcc(request)) {
        return is_cxx ? "-std=gnu++14" : "-std=gnu11";
    }
    return is_cxx ? "-std=gnu++98" : "-std=gnu89";
}

void dialect_add_flags(const struct request *request, enum language language, GPtrArray *command)
{
    words_add_printf(command, "-march=%s", request->target.cpu);
    words_add(command, request->target.fused ? "-ffp-contract=on" : "-ffp-contract=off", NULL);
    words_add_vector(command, common_flags);
    words_add(command, request->target.is_for_library ? "-fPIC" : "-fPIE", NULL);
    if (messages_go_to_terminal() && g_strcmp0(g_getenv("TERM"), "dumb") != 0 && !g_getenv("NO_COLOR")) {
        words_add(command, "-fcolor-diagnostics", NULL);
    }
    if (language != LANGUAGE_ASSEMBLY) {
        words_add(command, dialect_standard(request, language), NULL);
        words_add_vector(command, language == LANGUAGE_CXX ? cxx_flags : c_flags);
    }
    if (request->target.chip->vector_bytes == 64) {
        /* Otherwise clang keeps _Float16 as float within an expression, and splits vectors on AVX-512. */
        words_add(command, "-Xclang=-ffloat16-excess-precision=none", "-mprefer-vector-width=512", NULL);
    }
    words_add_list(command, request->c_flags);
    sanitizer_flags_add_for_clang(request->sanitizers, request->c_flags, command);
    words_add_vector(command, silenced);
    if (request->tool->traits & TRAIT_OPENACC) {
        words_add(command, "-Wno-source-uses-openacc", "-Wno-unknown-pragmas", NULL);
    }
    if (request->quiet) {
        words_add(command, "-w", NULL);
    }
}

/* As gnu89, clang lets a `for` declare a variable, but keeps it in scope after the loop. */
static void adjust_for_loops(const char *text, GPtrArray *flags)
{
    if (words_contain(flags, "-std=gnu89") &&
        g_regex_match_simple("\\bfor\\s*\\(\\s*\\w+[\\s*]+\\w", text, G_REGEX_RAW, 0)) {
        words_add(flags, "-std=gnu99", NULL);
    }
}

/* With GNU's rules a plain `inline` function always has a body to call, where C99's would rely on GCC's
 * choice to inline it. But under C99 `extern inline` is the one definition that other files call. */
static void adjust_inline(const char *text, GPtrArray *flags)
{
    if (!words_contain(flags, "-std=gnu89") && words_contain(flags, "-fgnu89-inline") &&
        g_regex_match_simple("\\b(extern\\s+inline|inline\\s+extern)\\b[^;{]*\\{", text, G_REGEX_RAW, 0)) {
        words_add(flags, "-fno-gnu89-inline", NULL);
    }
}

void dialect_adjust_to_text(const struct chip *chip, const char *text, GPtrArray *flags)
{
    adjust_for_loops(text, flags);
    if (chip == &sw26010pro) {
        adjust_inline(text, flags);
    }
}

void dialect_add_macros(const struct request *request, enum side side, GPtrArray *command)
{
    host_macros_hide(command);
    words_add(command, "-D__SWEMU__", "-D__sw_64__", NULL);
    if (side == SIDE_SLAVE) {
        words_add(command, "-D__SWEMU_SLAVE__", NULL);
    }
    if (is_gcc(request)) {
        words_add(command, side == SIDE_SLAVE ? "-D__sw_slave__" : "-D__sw_host__",
                  request->target.chip == &sw26010pro ? "-D__SWEMU_PRO__" : "-D__sw_thl__", NULL);
    } else {
        words_add(command, "-D_SW_COMPILER_VERSION=5421", NULL);
    }
    if (request->simd && request->target.chip == &sw26010pro) {
        words_add(command, side == SIDE_SLAVE ? "-D_SIMD_SLAVE" : "-D_SIMD_HOST", NULL);
    }
}

void dialect_add_preprocessor_flags(const struct request *request, enum side side, GPtrArray *command)
{
    g_autofree char *headers = tool_file("include");
    g_autofree char *wrappers = tool_file("host-include");
    g_autofree char *prelude = tool_file("include/swemu_prelude.h");
    dialect_add_macros(request, side, command);
    words_add_printf(command, "-O%d", request->optimisation);
    if (request->target.chip != &sw26010) {
        words_add_printf(command, "-isystem%s/%s", headers, request->target.chip->name);
    }
    words_add(command, "-U_FORTIFY_SOURCE", "-isystem", headers, "-isystem", wrappers, "-include", prelude,
              NULL);
    /* The machine's MPI still has MPI_Address, MPI_Type_struct and the other calls that MPI 3 removed. */
    words_add(command, "-DOMPI_OMIT_MPI1_COMPAT_DECLS=0", "-DOMPI_REMOVED_USE_STATIC_ASSERT=0", NULL);
    words_add_list(command, request->preprocessor_flags);
    mpi_add_includes(ROLE_C, "-isystem", command);
    /* Published projects have includes that only the working folder can satisfy. */
    include_folders_add_working(command);
}

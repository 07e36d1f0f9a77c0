/* The source fix-ups keep every line on its line. An input that starts with a space is C++. */
#include "compiler/front/front.h"
#include "compiler/driver/compile/whitespace.h"
#include "tests/fuzz/target.h"

static const char header[] = "# 1 \"swemu/simd.h\" 1 3\n"
                             "typedef int __swemu_intv8 __attribute__((ext_vector_type(8)));\n"
                             "typedef unsigned __swemu_uintv8 __attribute__((ext_vector_type(8)));\n"
                             "typedef long __swemu_int256 __attribute__((vector_size(32)));\n"
                             "typedef unsigned long __swemu_uint256 __attribute__((vector_size(32)));\n"
                             "typedef float __swemu_floatv4 __attribute__((ext_vector_type(4)));\n"
                             "typedef double __swemu_doublev4 __attribute__((ext_vector_type(4)));\n"
                             "typedef __swemu_intv8 intv8;\n"
                             "typedef __swemu_int256 int256;\n"
                             "typedef __swemu_floatv4 floatv4;\n"
                             "typedef __swemu_doublev4 doublev4;\n"
                             "# 1 \"input.c\" 2\n";

static size_t count_lines(const GString *text)
{
    size_t lines = 0;
    for (size_t i = 0; i < text->len; i++) {
        lines += text->str[i] == '\n';
    }
    return lines;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    g_autoptr(GString) source = g_string_new_len((const char *)data, (gssize)bytes);
    whitespace_clean(source);
    /* The preprocessor leaves none of these, and libclang would open the files that they name. */
    static const char *const directives[] = {"include", "import", "embed", "pragma", "Pragma"};
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
        if (memmem(source->str, source->len, directives[i], strlen(directives[i]))) {
            return 0;
        }
    }
    struct unit unit = {
        .chip = &sw26010, .path = "input.c", .language = *source->str == ' ' ? LANGUAGE_CXX : LANGUAGE_C};
    const char *dialect[] = {unit.language == LANGUAGE_C ? "-std=gnu89" : "-std=gnu++11", NULL};
    size_t lines = count_lines(g_string_prepend(source, header));
    front_fix(&unit, dialect, source);
    g_assert_cmpuint(count_lines(source), ==, lines);
    return 0;
}

/* The source fix-ups keep every line on its line. An input that starts with a space is C++, and one that
 * names doublev8 is for a slave of the SW26010-Pro. */
#include "compiler/front/front.h"
#include "compiler/driver/compile/whitespace.h"
#include "compiler/front/vector_types.h"
#include "tests/fuzz/target.h"

/* What simd.h declares, as far as the fix-ups need it. */
static void prepend_header(GString *source, const struct unit *unit)
{
    const struct vector_set *set = vector_set_of(unit);
    g_autoptr(GString) header = g_string_new("# 1 \"swemu/simd.h\" 1 3\n");
    for (enum shape shape = SHAPE_FIRST_VECTOR; shape <= set->last; shape++) {
        const struct vector_type *type = vector_type(set, shape);
        g_string_append_printf(
            header, "typedef %s %s __attribute__((ext_vector_type(%u)));\ntypedef %s %s;\n", type->lane,
            type->name, type->lanes, type->name, type->name + strlen("__swemu_"));
    }
    g_string_prepend(source, g_string_append(header, "# 1 \"input.c\" 2\n")->str);
}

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
    struct unit unit = {.chip = strstr(source->str, "doublev8") ? &sw26010pro : &sw26010,
                        .side = SIDE_SLAVE,
                        .path = "input.c",
                        .language = *source->str == ' ' ? LANGUAGE_CXX : LANGUAGE_C};
    const char *dialect[] = {unit.language == LANGUAGE_C ? "-std=gnu89" : "-std=gnu++11", NULL};
    prepend_header(source, &unit);
    size_t lines = count_lines(source);
    front_fix(&unit, dialect, source);
    g_assert_cmpuint(count_lines(source), ==, lines);
    return 0;
}

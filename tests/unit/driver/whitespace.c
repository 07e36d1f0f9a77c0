#include "compiler/driver/compile/whitespace.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void expect_cleaned(const char *before, const char *after)
{
    g_autoptr(GString) text = g_string_new(before);
    assert_int_equal(whitespace_clean(text), !g_str_equal(before, after));
    assert_string_equal(text->str, after);
}

static void odd_spaces_in_code_become_plain(void **state)
{
    expect_cleaned("int\xc2\xa0x;\xe3\x80\x80\n\xa1\xa1y\xa0z\x1a", "int  x;   \n  y z ");
    expect_cleaned("x\xef\xbb\xbfy", "x   y");
    expect_cleaned("#error don't\n\xc2\xa0x", "#error don't\n  x");
    expect_cleaned("'\"'\xc2\xa0/*\"*/\xc2\xa0", "'\"'  /*\"*/  ");
}

static void literals_comments_and_letters_stay(void **state)
{
    static const char *const texts[] = {
        "\"x\xc2\xa0\\\"\xa1\xa1\"",
        "/* \xa1\xa1\n\xa0 */",
        "// \\\r\n\xa0",
        "voil\xc3\xa0",
        "\"\\",
        "/*",
        "/",
        "",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        expect_cleaned(texts[i], texts[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(odd_spaces_in_code_become_plain),
        cmocka_unit_test(literals_comments_and_letters_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

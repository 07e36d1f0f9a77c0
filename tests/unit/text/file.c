#include "text/file.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <unistd.h>

#include <cmocka.h>

#define EXPECT_READ(saved, use, expected) expect_read(saved, sizeof(saved) - 1, use, expected)

static void expect_read(const char *saved, size_t bytes, enum text_use use, const char *expected)
{
    g_autofree char *path = NULL;
    int file = g_file_open_tmp(NULL, &path, NULL);
    assert_int_equal(write(file, saved, bytes), bytes);
    close(file);
    struct text text = text_read(path, use);
    unlink(path);
    assert_string_equal(text.start, expected);
    assert_int_equal(text.bytes, strlen(expected));
    free(text.start);
}

static void marks_and_line_ends_go(void **state)
{
    EXPECT_READ("", TEXT_TO_SHOW, "");
    EXPECT_READ("\xef\xbb\xbfx\r\ny\rz\n\r", TEXT_TO_PARSE, "x\ny\nz\n\n");
    EXPECT_READ("\xff\xfex\0\r\0\n\0\x38\x68", TEXT_TO_PARSE, "x\n核");
    EXPECT_READ("\xfe\xff\0x\x68\x38", TEXT_TO_SHOW, "x核");
}

static void gb18030_is_converted_only_to_be_shown(void **state)
{
    EXPECT_READ("\xb4\xd3\xba\xcb", TEXT_TO_SHOW, "从核");
    EXPECT_READ("\xb4\xd3\xba\xcb", TEXT_TO_PARSE, "\xb4\xd3\xba\xcb");
    EXPECT_READ("从核", TEXT_TO_SHOW, "从核");
    EXPECT_READ("\xef\xbb\xbf\xb4\xd3", TEXT_TO_SHOW, "\xb4\xd3");
    EXPECT_READ("\xff x", TEXT_TO_SHOW, "\xff x");
}

static void a_folder_or_a_device_has_no_text(void **state)
{
    assert_null(text_read("/", TEXT_TO_PARSE).start);
    assert_null(text_read_line("/dev/zero", 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marks_and_line_ends_go),
        cmocka_unit_test(gb18030_is_converted_only_to_be_shown),
        cmocka_unit_test(a_folder_or_a_device_has_no_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

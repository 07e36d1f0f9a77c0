#include "compiler/driver/response_files.h"

#include "compiler/byte_order_mark.h"
#include "compiler/diagnostic.h"

#include <string.h>

enum {
    MAX_RESPONSE_FILES = 256
};

static bool read_response_file(const char *path, char ***words)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (g_file_get_contents(path, &text, NULL, &error)) {
        char *start = text + byte_order_mark_bytes(text, strlen(text));
        g_shell_parse_argv(g_strdelimit(start, "\r", '\n'), NULL, words, &error);
    }
    if (error && !g_error_matches(error, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING)) {
        diagnose_error(path, 0, "cannot read this response file: %s", error->message);
        return false;
    }
    return true;
}

bool response_files_expand(GPtrArray *words)
{
    unsigned files = 0;
    for (guint i = 0; i < words->len;) {
        const char *word = words->pdata[i];
        if (word[0] != '@' || !g_file_test(word + 1, G_FILE_TEST_IS_REGULAR)) {
            i++;
            continue;
        }
        if (++files > MAX_RESPONSE_FILES) {
            diagnose_error(word + 1, 0, "more than %d response files: does one name itself?",
                           MAX_RESPONSE_FILES);
            return false;
        }
        g_auto(GStrv) inner = NULL;
        if (!read_response_file(word + 1, &inner)) {
            return false;
        }
        g_ptr_array_remove_index(words, i);
        for (guint k = 0; inner && inner[k]; k++) {
            g_ptr_array_insert(words, (int)(i + k), g_strdup(inner[k]));
        }
    }
    return true;
}

#include "compiler/driver/command/response_files.h"

#include "compiler/diagnostic.h"
#include "text/file.h"

#include <errno.h>

enum {
    MAX_RESPONSE_FILES = 256
};

static bool read_response_file(const char *path, char ***words)
{
    g_autofree char *text = text_read(path, TEXT_TO_PARSE).start;
    g_autoptr(GError) error = NULL;
    if (!text ||
        (!g_shell_parse_argv(text, NULL, words, &error) && error->code != G_SHELL_ERROR_EMPTY_STRING)) {
        diagnose_error(path, 0, "cannot read this response file: %s",
                       error ? error->message : g_strerror(errno));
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

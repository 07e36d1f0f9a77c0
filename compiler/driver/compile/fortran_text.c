#include "compiler/driver/compile/fortran_text.h"

#include "compiler/driver/words.h"
#include "text/file.h"

#define REGEX_FLAGS (G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE)

static void add_flag_values(const GPtrArray *flags, const char *flag, GPtrArray *values)
{
    for (guint i = 0; i + 1 < flags->len; i++) {
        if (g_str_equal(flags->pdata[i], flag)) {
            words_add(values, flags->pdata[i + 1], NULL);
        }
    }
}

/* In gfortran's order. */
static GPtrArray *search_folders(const struct source *source)
{
    GPtrArray *folders = words_new();
    g_ptr_array_add(folders, g_path_get_dirname(source->file));
    add_flag_values(source->request->preprocessor_flags, "-I", folders);
    add_flag_values(source->request->fortran_flags, "-J", folders);
    return folders;
}

static void add_file(const char *name, const GPtrArray *folders, GString *text)
{
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *path =
            g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folders->pdata[i], name, NULL);
        g_autofree char *contents =
            g_file_test(path, G_FILE_TEST_IS_REGULAR) ? text_read(path, TEXT_TO_PARSE).start : NULL;
        if (contents) {
            g_string_append_printf(text, "\n%s", contents);
            return;
        }
    }
}

void fortran_text_add_includes(const struct source *source, GString *text)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^[ \\t]*include[ \\t]*(['\"])([^\\r\\n]+?)\\1", REGEX_FLAGS, 0, NULL);
    g_autoptr(GPtrArray) folders = search_folders(source);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* The search runs on into the text that it appends. */
    for (int at = 0;;) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(regex, text->str, (gssize)text->len, at, 0, &match, NULL)) {
            return;
        }
        g_match_info_fetch_pos(match, 0, NULL, &at);
        g_autofree char *name = g_match_info_fetch(match, 2);
        if (g_hash_table_add(seen, g_strdup(name))) {
            add_file(name, folders, text);
        }
    }
}

bool fortran_text_matches(const GString *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text->str, REGEX_FLAGS, 0);
}

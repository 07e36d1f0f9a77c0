#include "compiler/driver/compile/fortran_text.h"

#include "compiler/driver/include_folders.h"
#include "compiler/driver/words.h"
#include "compiler/fortran/file.h"
#include "compiler/regex.h"
#include "text/file.h"

#include <string.h>

GPtrArray *fortran_text_folders(const struct source *source, GPtrArray *command)
{
    GPtrArray *folders = words_new();
    g_ptr_array_add(folders, g_path_get_dirname(source->file));
    for (const char *const *word = words_vector(command); *word; word++) {
        words_add(folders, include_folder_at(word), NULL);
    }
    for (const char *const *word = words_vector(command); *word; word++) {
        words_add(folders, g_str_equal(*word, "-J") ? word[1] : NULL, NULL);
    }
    return folders;
}

struct expansion {
    const GPtrArray *folders;
    GArray *places;
    GString *text;
    GRegex *include;
    GRegex *marker;
    GPtrArray *open_files;
};

static void expand(struct expansion *expansion, const char *path, const char *text);

static bool include(struct expansion *expansion, const char *name)
{
    /* This part of Open MPI's mpif.h has kinds that flang may lack, and nothing that a slave can call. */
    if (g_str_equal(name, "mpif-sizeof.h")) {
        return true;
    }
    EACH_POINTER (const char *, folder, expansion->folders) {
        g_autofree char *path = g_path_is_absolute(name) || g_str_equal(folder, ".")
                                    ? g_strdup(name)
                                    : g_build_filename(folder, name, NULL);
        if (words_contain(expansion->open_files, path)) {
            return false;
        }
        g_autofree char *contents =
            g_file_test(path, G_FILE_TEST_IS_REGULAR) ? text_read(path, TEXT_TO_PARSE).start : NULL;
        if (contents) {
            expand(expansion, path, contents);
            return true;
        }
    }
    return false;
}

static void expand_line(struct expansion *expansion, const char *line, struct fortran_place *place)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(line[0] == '#' ? expansion->marker : expansion->include, line, 0, &match)) {
        g_autofree char *number = g_match_info_fetch(match, 1);
        g_autofree char *name = g_match_info_fetch(match, 2);
        if (line[0] == '#') {
            g_autofree char *path = g_strcompress(name);
            *place = (struct fortran_place){g_intern_string(path), g_ascii_strtoull(number, NULL, 10) - 1};
        } else if (include(expansion, name)) {
            return;
        }
    }
    if (line[0] != '#') {
        g_string_append_printf(expansion->text, "%s\n", line);
    }
    if (line[0] != '#' && expansion->places) {
        g_array_append_val(expansion->places, *place);
    }
}

static void expand(struct expansion *expansion, const char *path, const char *text)
{
    words_add(expansion->open_files, path, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    struct fortran_place place = {g_intern_string(path), 1};
    for (char **line = lines; *line; line++, place.line++) {
        expand_line(expansion, *line, &place);
    }
    g_ptr_array_remove_index(expansion->open_files, expansion->open_files->len - 1);
}

GString *fortran_text_expand(const char *path, const char *text, const GPtrArray *folders, GArray *places)
{
    g_autoptr(GRegex) include =
        g_regex_new("^[ \\t]*include[ \\t]*(['\"])(.+?)\\1", FORTRAN_REGEX_FLAGS, 0, NULL);
    g_autoptr(GRegex) marker =
        g_regex_new("^#\\s*(?:line\\s+)?(\\d+)\\s+\"(.*)\"", FORTRAN_REGEX_FLAGS, 0, NULL);
    g_autoptr(GPtrArray) open_files = words_new();
    struct expansion expansion = {folders, places, g_string_new(NULL), include, marker, open_files};
    expand(&expansion, path, text);
    return expansion.text;
}

void fortran_text_add_includes(const struct source *source, GString *text)
{
    g_autoptr(GPtrArray) flags = words_copy(source->request->preprocessor_flags);
    words_add_list(flags, source->request->fortran_flags);
    g_autoptr(GPtrArray) folders = fortran_text_folders(source, flags);
    g_autoptr(GRegex) others = g_regex_new("^(?![ \\t]*include).*\\n?", FORTRAN_REGEX_FLAGS, 0, NULL);
    g_autofree char *lines = g_regex_replace_literal(others, text->str, -1, 0, "", 0, NULL);
    g_autoptr(GString) included = fortran_text_expand(source->file, lines, folders, NULL);
    g_string_append_printf(text, "\n%s", included->str);
}

bool fortran_text_matches(const GString *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text->str, FORTRAN_REGEX_FLAGS, 0);
}

GPtrArray *fortran_text_used_modules(const char *text)
{
    GPtrArray *names = words_new();
    REGEX_EACH (match, "(?:^|;)[ \\t]*use\\b(?:[ \\t]*,[ \\t]*\\w+)?[ \\t:]*(\\w+)", FORTRAN_REGEX_FLAGS,
                text) {
        g_autofree char *module = g_match_info_fetch(match, 1);
        g_autofree char *name = g_ascii_strdown(module, -1);
        if (!words_contain(names, name)) {
            words_add(names, name, NULL);
        }
    }
    return names;
}

/* The attribute in a declaration, or a statement of its own. The second group is the rest of the statement,
 * with its continuation lines in either form. */
#define VOLATILE                                                                                      \
    "(?:^[ \\t]*|;[ \\t]*|,[ \\t]*(?=\\w+[ \\t]*(?:::|,[^'\"!\\n]*::)))(volatile)\\b(?![ \\t]*[=(%])" \
    "(?=((?:[^\\n&]|&.*\\n|\\n(?:     [^ 0\\n]|\\t[1-9]))*+))"

void fortran_text_replace_volatile(GString *text, GHashTable *names)
{
    g_autofree char *original = g_strdup(text->str);
    REGEX_EACH (match, VOLATILE, FORTRAN_REGEX_FLAGS, original) {
        int start = 0;
        g_match_info_fetch_pos(match, 1, &start, NULL);
        int before = start;
        while (before > 0 && !strchr("\n'\"", original[before - 1])) {
            before--;
        }
        if (before > 0 && original[before - 1] != '\n') {
            continue; /* it may be in a string */
        }
        g_string_overwrite(text, start, "target  ");
        g_autofree char *statement = g_match_info_fetch(match, 2);
        g_autofree char *lower = g_ascii_strdown(statement, -1);
        g_auto(GStrv) words = g_regex_split_simple("[^\\w$]+", lower, G_REGEX_RAW, 0);
        for (char **word = words; *word; word++) {
            g_hash_table_add(names, g_strdup(*word));
        }
    }
}

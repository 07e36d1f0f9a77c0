#include "cli/report/profile/text.h"

#include "cli/report/profile/figures.h"
#include "text/file.h"
#include "text/message.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_LINE_CHARACTERS = 400,
};

const char *text_valid(const char *bytes)
{
    if (g_utf8_validate(bytes, -1, NULL)) {
        return g_intern_string(bytes);
    }
    g_autofree char *converted = g_convert(bytes, -1, "UTF-8", "GB18030", NULL, NULL, NULL);
    g_autofree char *valid = g_utf8_make_valid(converted ? converted : bytes, -1);
    return g_intern_string(valid);
}

const char *text_harmless(const char *bytes)
{
    g_autoptr(GString) text = g_string_new("");
    for (const char *at = text_valid(bytes); *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool acts = g_unichar_iscntrl(character) || g_unichar_type(character) == G_UNICODE_FORMAT;
        g_string_append_unichar(text, character == '\t' ? ' ' : acts ? '?' : character);
    }
    return g_intern_string(text->str);
}

const char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

const char *text_time(const struct chip *chip, double ticks)
{
    if (ticks_to_cycles(ticks) == 0) {
        return "0";
    }
    static const char *const units[] = {"s", "ms", "us", "ns"};
    double value = ticks_to_seconds(chip, ticks);
    size_t unit = 0;
    for (; value < 0.9995 && unit + 1 < G_N_ELEMENTS(units); unit++) {
        value *= 1000;
    }
    return text_format("%.*f %s", value < 9.995 ? 2 : value < 99.95 ? 1 : 0, value, units[unit]);
}

const char *text_count(uint64_t count)
{
    if (count < 1000) {
        return text_format("%" PRIu64, count);
    }
    return text_format("%s,%03" PRIu64, text_count(count / 1000), count % 1000);
}

const char *text_amount(uint64_t count, const char *noun)
{
    return text_format("%s %s%s", text_count(count), noun,
                       count == 1                    ? ""
                       : g_str_has_suffix(noun, "s") ? "es"
                                                     : "s");
}

const char *text_file(const char *path)
{
    g_autofree char *folder = g_get_current_dir();
    bool inside = g_str_has_prefix(path, folder) && path[strlen(folder)] == '/';
    return text_valid(inside ? path + strlen(folder) + 1 : path);
}

const char *text_place(struct profile_place at)
{
    return *at.path ? text_format("%s:%u", text_file(at.path), at.number) : "(no line information)";
}

static GPtrArray *read_lines(const char *path)
{
    GPtrArray *lines = g_ptr_array_new();
    g_autofree char *text = text_read(path, TEXT_TO_SHOW).start;
    for (char *rest = text; rest && *rest;) {
        const char *line = text_valid(strsep(&rest, "\n"));
        g_ptr_array_add(lines,
                        g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), LONGEST_LINE_CHARACTERS)));
    }
    return lines;
}

const GPtrArray *source_lines(const char *path)
{
    static GHashTable *files;
    if (!files) {
        files = g_hash_table_new(g_str_hash, g_str_equal);
    }
    if (!g_hash_table_contains(files, path)) {
        g_hash_table_insert(files, g_strdup(path), read_lines(path));
    }
    return g_hash_table_lookup(files, path);
}

const char *source_line(struct profile_place at)
{
    const GPtrArray *lines = source_lines(at.path);
    g_autofree char *line = g_strdup(at.number && at.number <= lines->len ? lines->pdata[at.number - 1] : "");
    return g_intern_string(g_strstrip(line));
}

void text_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    say("error: %s", text_harmless(message));
}

/* Splits text into statements, drops its comments, and keeps count of its lines. */
#include "compiler/isa/syntax/syntax.h"

#include <string.h>

/* Follows the preprocessor's `# 12 "file" 1`. Compiled files quote their source in comments that start alike.
 */
static void follow_line_marker(struct listing *listing, const char *line, const char *end)
{
    g_autofree char *copy = g_strndup(line, end - line);
    if (!g_str_has_prefix(copy, "# ") || !g_ascii_isdigit(copy[2])) {
        return;
    }
    char *file = NULL;
    guint64 number = g_ascii_strtoull(copy + 2, &file, 10);
    char *quote = strrchr(file, '"');
    if (!g_str_has_prefix(file, " \"") || quote == file + 1 || quote[1 + strspn(quote + 1, " 1234\r")] ||
        quote[-1] == '\\') {
        return;
    }
    *quote = '\0';
    g_autofree char *path = g_strcompress(file + 2);
    listing->origin =
        (struct assembly_line){g_string_chunk_insert_const(listing->strings, path), (unsigned)number - 1};
}

static const char *find(const char *from, const char *end, const char *text)
{
    const char *found = memmem(from, end - from, text, strlen(text));
    return found ? found : end;
}

static const char *string_end(const char *quote, const char *end)
{
    const char *at = quote + 1;
    while (at < end && *at != '"' && *at != '\n') {
        at += *at == '\\' && at + 1 < end && at[1] != '\n' ? 2 : 1;
    }
    return at < end && *at == '"' ? at + 1 : at;
}

/* A no-break or ideographic space, as editors and web pages leave them; or 0. */
static size_t wide_blank_bytes(const char *at, const char *end)
{
    gunichar character = g_utf8_get_char_validated(at, end - at);
    bool blank = character >= 0x80 && g_unichar_validate(character) && g_unichar_isspace(character);
    return blank ? g_unichar_to_utf8(character, NULL) : 0;
}

static void end_statement(struct listing *listing, GString *text, GArray *statements)
{
    const char *start = text->str;
    if (!syntax_at_end(&start)) {
        struct statement statement = {g_string_chunk_insert(listing->strings, start), listing->origin};
        g_array_append_val(statements, statement);
    }
    g_string_truncate(text, 0);
}

GArray *syntax_statements(struct listing *listing, const char *start, const char *end)
{
    GArray *statements = g_array_new(FALSE, FALSE, sizeof(struct statement));
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned step = listing->whole_file;
    for (const char *at = start, *next = NULL; at < end; at = next) {
        next = at + 1;
        char second = next < end ? *next : '\0';
        if (*at == '\n' || (*at == '\r' && second != '\n') || *at == ';') {
            end_statement(listing, text, statements);
            listing->origin.line += *at == ';' ? 0 : step;
        } else if (*at == '#' || (*at == '/' && second == '/')) {
            while (next < end && *next != '\n' && *next != '\r') {
                next++;
            }
            if (listing->whole_file && (at == start || at[-1] == '\n')) {
                follow_line_marker(listing, at, next);
            }
        } else if (*at == '/' && second == '*') {
            next = find(at + 2, end, "*/");
            if (next == end) {
                listing_fail(listing, "this comment has no end");
                break;
            }
            for (next += 2; at < next; at++) {
                listing->origin.line += *at == '\n' ? step : 0;
            }
            g_string_append_c(text, ' ');
        } else if (wide_blank_bytes(at, end) > 0) {
            next = at + wide_blank_bytes(at, end);
            g_string_append_c(text, ' ');
        } else {
            next = *at == '"' ? string_end(at, end) : next;
            next += *at == '\'' && end - at > 2 && at[2] == '\'' && second != '\n' ? 2 : 0;
            g_string_append_len(text, at, next - at);
        }
    }
    end_statement(listing, text, statements);
    return statements;
}

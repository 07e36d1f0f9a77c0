/* The words of a statement: names, strings and registers. */
#include "compiler/isa/syntax/syntax.h"

#include <string.h>

bool syntax_at_end(const char **cursor)
{
    while (g_ascii_isspace(**cursor)) {
        ++*cursor;
    }
    return **cursor == '\0';
}

bool syntax_accept(const char **cursor, const char *text)
{
    size_t length = strlen(text);
    if (syntax_at_end(cursor) || strncmp(*cursor, text, length) != 0) {
        return false;
    }
    *cursor += length;
    return true;
}

char *syntax_name(const char **cursor)
{
    if (syntax_at_end(cursor) || g_ascii_isdigit(**cursor)) {
        return NULL;
    }
    const char *start = *cursor;
    while (g_ascii_isalnum(**cursor) || **cursor == '_' || **cursor == '.' || **cursor == '$') {
        ++*cursor;
    }
    return *cursor == start ? NULL : g_strndup(start, *cursor - start);
}

bool syntax_expect_end(struct listing *listing, const char **cursor)
{
    if (syntax_at_end(cursor)) {
        return true;
    }
    g_autofree char *rest = g_strchomp(g_strndup(*cursor, 40));
    g_autofree char *shown = g_strescape(rest, "\"\\");
    return listing_fail(listing, "unexpected '%s'", shown);
}

/* The cursor is just past a backslash. */
static char read_escape(const char **cursor)
{
    static const char letters[] = "abfnrtv";
    static const char meanings[] = "\a\b\f\n\r\t\v";
    unsigned value = 0;
    if (**cursor >= '0' && **cursor <= '7') {
        for (int digits = 0; digits < 3 && **cursor >= '0' && **cursor <= '7'; digits++) {
            value = value * 8 + (*(*cursor)++ - '0');
        }
        return (char)value;
    }
    char letter = *(*cursor)++;
    if (letter == 'x') {
        while (g_ascii_isxdigit(**cursor)) {
            value = value * 16 + g_ascii_xdigit_value(*(*cursor)++);
        }
        return (char)value;
    }
    const char *known = strchr(letters, letter);
    return known ? meanings[known - letters] : letter;
}

bool syntax_string(struct listing *listing, const char **cursor, GString *string)
{
    if (!syntax_accept(cursor, "\"")) {
        return listing_fail(listing, "expected a string");
    }
    while (**cursor != '"') {
        char character = **cursor;
        if (character == '\0') {
            return listing_fail(listing, "this string has no closing quote");
        }
        ++*cursor;
        if (character == '\\' && **cursor) {
            character = read_escape(cursor);
        }
        g_string_append_c(string, character);
    }
    ++*cursor;
    return true;
}

static int numbered_register(const char *digits, int first, unsigned count)
{
    guint64 number = 0;
    return g_ascii_string_to_unsigned(digits, 10, 0, count - 1, &number, NULL) ? first + (int)number : -1;
}

static int named_register(const struct listing *listing, const char *name)
{
    static const struct {
        const char *name;
        int number;
    } aliases[] = {{"$fp", 15},          {"$ra", REGISTER_RETURN}, {"$pv", REGISTER_CALLEE}, {"$at", 28},
                   {"$gp", REGISTER_GP}, {"$sp", REGISTER_SP},     {"$zero", REGISTER_ZERO}};
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (g_str_equal(name, aliases[i].name)) {
            return aliases[i].number;
        }
    }
    const struct label *label = g_hash_table_lookup(listing->names, name);
    if (label && label->kind == LABEL_REGISTER) {
        return (int)label->position;
    }
    if (name[0] != '$') {
        return -1;
    }
    if (name[1] == 'f' && listing->side == SIDE_MASTER) {
        return g_str_equal(name, "$f31") ? REGISTER_ZERO : numbered_register(name + 2, REGISTER_FLOATS, 31);
    }
    return numbered_register(name + (name[1] == 'r' ? 2 : 1), 0,
                             listing->processor == ON_PRO_SLAVE ? 64 : 32);
}

int syntax_register(struct listing *listing, const char **cursor)
{
    const char *after = *cursor;
    int number = -1;
    if (!listing->whole_file && syntax_accept(&after, "%")) {
        g_autofree char *digits = g_strndup(after, strspn(after, "0123456789"));
        after += strlen(digits);
        number = numbered_register(digits, REGISTER_OPERANDS, REGISTER_COUNT - REGISTER_OPERANDS);
    } else {
        g_autofree char *name = syntax_name(&after);
        number = name ? named_register(listing, name) : -1;
    }
    if (number >= 0) {
        *cursor = after;
    }
    return number;
}

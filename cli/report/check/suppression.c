#include "cli/report/check/suppression.h"

#include "cli/report/check/results.h"

#include <limits.h>
#include <string.h>

#define FUNCTION_PREFIX "function:"

static void clear_suppression(void *data)
{
    g_free(((struct suppression *)data)->pattern);
}

static bool parse_line_number(const char *text, unsigned *line)
{
    guint64 number = 0;
    bool valid = g_ascii_string_to_unsigned(text, 10, 1, UINT_MAX, &number, NULL);
    *line = (unsigned)number;
    return valid;
}

/* The parsers return what is wrong, or NULL. */
static char *parse_place(char *place, struct suppression *suppression)
{
    suppression->last_line = UINT_MAX;
    suppression->of_function = g_str_has_prefix(place, FUNCTION_PREFIX);
    char *colon = strrchr(place, ':');
    if (suppression->of_function) {
        place += strlen(FUNCTION_PREFIX);
    } else if (colon && (!colon[1] || g_ascii_isdigit(colon[1]) || colon[1] == '-')) {
        g_auto(GStrv) ends = g_strsplit(colon + 1, "-", 2);
        if (!ends[0] || !parse_line_number(ends[0], &suppression->first_line) ||
            !parse_line_number(ends[1] ? ends[1] : ends[0], &suppression->last_line) ||
            suppression->last_line < suppression->first_line) {
            return g_strdup_printf("'%s' is not a line or a range of lines, such as 12 or 12-20", colon + 1);
        }
        *colon = '\0';
    }
    place += g_str_has_prefix(place, "./") ? 2 : 0;
    if (!*place) {
        return g_strdup("the kind needs a place: FILE, FILE:LINE, FILE:FIRST-LAST, function:NAME or *");
    }
    suppression->pattern = g_strdup(place);
    return NULL;
}

static char *parse_line(char *line, unsigned number, GArray *suppressions)
{
    /* A comment starts at a # that begins a word. */
    for (char *at = line; *at; at++) {
        if (*at == '#' && (at == line || g_ascii_isspace(at[-1]))) {
            *at = '\0';
            break;
        }
    }
    g_strstrip(line);
    size_t word_bytes = strcspn(line, " \t");
    g_autofree char *word = g_strndup(line, word_bytes);
    char *rest = g_strchug(line + word_bytes);
    if (!*word) {
        return NULL;
    }
    if (strcmp(word, "version") == 0) {
        return strcmp(rest, "1") == 0
                   ? NULL
                   : g_strdup_printf("this swemu reads version 1 of the format, not version '%s'", rest);
    }
    struct suppression suppression = {.kind = kind_named(word), .own_line = number};
    if (suppression.kind == KIND_COUNT && strcmp(word, "*") != 0) {
        return g_strdup_printf("unknown kind '%s': 'swemu explain' lists the kinds", word);
    }
    if (suppression.kind != KIND_COUNT && kind_rows[suppression.kind].severity == SEVERITY_FAULT) {
        return g_strdup_printf("%s stops the program, and so cannot be suppressed", word);
    }
    char *problem = parse_place(rest, &suppression);
    if (!problem) {
        g_array_append_val(suppressions, suppression);
    }
    return problem;
}

GArray *suppressions_parse(const char *text, size_t bytes, char **problem)
{
    g_autoptr(GArray) suppressions = g_array_new(false, false, sizeof(struct suppression));
    g_array_set_clear_func(suppressions, clear_suppression);
    const char *start = text;
    for (unsigned number = 1; start < text + bytes; number++) {
        const char *end = memchr(start, '\n', text + bytes - start);
        size_t line_bytes = (end ? end : text + bytes) - start;
        g_autofree char *line = g_strndup(start, line_bytes);
        g_autofree char *fault = strlen(line) < line_bytes
                                     ? g_strdup("this line holds a NUL byte: save the file as UTF-8")
                                     : parse_line(line, number, suppressions);
        if (fault) {
            *problem = g_strdup_printf("%u: %s", number, fault);
            return NULL;
        }
        start += line_bytes + (end != NULL);
    }
    return g_steal_pointer(&suppressions);
}

/* Only * is special, and any bytes may occur: GLib's patterns need UTF-8, and fnmatch reads [ and \. */
static bool glob_matches(const char *pattern, const char *text)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static bool place_matches(const struct suppression *suppression, struct place place)
{
    if (suppression->of_function) {
        return place.function && glob_matches(suppression->pattern, place.function);
    }
    g_autofree char *in_any_folder = g_strconcat("*/", suppression->pattern, NULL);
    const char *file = place.file ? place.file : "";
    return place.line >= suppression->first_line && place.line <= suppression->last_line &&
           (glob_matches(suppression->pattern, file) || glob_matches(in_any_folder, file));
}

bool suppressions_match(GArray *suppressions, const struct finding *finding)
{
    bool matched = false;
    for (unsigned i = 0; i < suppressions->len && finding->severity != SEVERITY_FAULT; i++) {
        struct suppression *suppression = &g_array_index(suppressions, struct suppression, i);
        if ((suppression->kind == finding->kind || suppression->kind == KIND_COUNT) &&
            place_matches(suppression, finding->place)) {
            suppression->used = matched = true;
        }
    }
    return matched;
}

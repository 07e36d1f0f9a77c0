#include "compiler/front/tokens.h"

#include <string.h>

struct scanner {
    const char *text, *next, *end;
    struct token place; /* the file, line and system flag of the next token */
    GStringChunk *files;
};

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

static const char *line_end(const char *from, const char *end)
{
    const char *newline = memchr(from, '\n', end - from);
    return newline ? newline : end;
}

/* An unterminated literal ends with its line. */
static const char *quoted_end(const char *quote, const char *end)
{
    const char *next = quote + 1;
    while (next < end && *next != *quote && *next != '\n') {
        next += *next == '\\' && next + 1 < end && next[1] != '\n' ? 2 : 1;
    }
    return next < end && *next == *quote ? next + 1 : next;
}

static const char *raw_string_end(const char *quote, const char *end)
{
    enum {
        LONGEST_DELIMITER = 16
    };
    const char *open = memchr(quote, '(', MIN(end - quote, LONGEST_DELIMITER + 2));
    if (!open) {
        return quoted_end(quote, end);
    }
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)(open - quote - 1), quote + 1);
    const char *found = memmem(open, end - open, closing, strlen(closing));
    return found ? found + strlen(closing) : end;
}

static const char *number_end(const char *next)
{
    while (is_word_byte(*next) || *next == '.' || (*next == '\'' && g_ascii_isalnum(next[1])) ||
           ((*next == '+' || *next == '-') && strchr("eEpP", next[-1]))) {
        next++;
    }
    return next;
}

/* Follows a marker such as `# 12 "file.h" 1 3`, and skips any other directive. */
static void scan_directive(struct scanner *scanner)
{
    const char *end = line_end(scanner->next, scanner->end);
    const char *digits = scanner->next + 1 + strspn(scanner->next + 1, " \t");
    scanner->next = end;
    if (!g_ascii_isdigit(*digits)) {
        return;
    }
    scanner->place.line = (unsigned)g_ascii_strtoull(digits, NULL, 10) - 1;
    const char *quote = memchr(digits, '"', end - digits);
    const char *flags = quote ? quoted_end(quote, end) : NULL;
    if (!quote || flags - quote < 2 || memchr(quote, '\0', flags - quote)) {
        return;
    }
    g_autofree char *escaped = g_strndup(quote + 1, flags - quote - 2);
    g_autofree char *file = g_str_has_suffix(escaped, "\\") ? g_strdup(escaped) : g_strcompress(escaped);
    scanner->place.file = g_string_chunk_insert_const(scanner->files, file);
    scanner->place.system = memchr(flags, '3', end - flags) != NULL;
}

static bool is_raw_prefix(const char *start, size_t bytes)
{
    return start[bytes - 1] == 'R' && (bytes == 1 || (bytes == 2 && strchr("uUL", *start)) ||
                                       (bytes == 3 && start[0] == 'u' && start[1] == '8'));
}

static enum token_kind scan_token(struct scanner *scanner)
{
    const char *start = scanner->next;
    if (g_ascii_isdigit(*start) || (*start == '.' && g_ascii_isdigit(start[1]))) {
        scanner->next = number_end(start);
        return TOKEN_NUMBER;
    }
    if (*start == '"' || *start == '\'') {
        scanner->next = quoted_end(start, scanner->end);
        return *start == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
    }
    scanner->next++;
    if (!is_word_byte(*start)) {
        return TOKEN_PUNCTUATION;
    }
    while (is_word_byte(*scanner->next)) {
        scanner->next++;
    }
    if (*scanner->next != '"' || !is_raw_prefix(start, scanner->next - start)) {
        return TOKEN_WORD;
    }
    scanner->next = raw_string_end(scanner->next, scanner->end);
    for (const char *byte = start; byte < scanner->next; byte++) {
        scanner->place.line += *byte == '\n';
    }
    return TOKEN_STRING;
}

static void pair_brackets(struct tokens *tokens)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned i = 0; i < tokens->count; i++) {
        struct token *token = &tokens->list[i];
        token->partner = i;
        char byte = tokens->text[token->start];
        if (byte == '(' || byte == '[' || byte == '{') {
            g_array_append_val(open, i);
        } else if ((byte == ')' || byte == ']' || byte == '}') && open->len) {
            token->partner = g_array_index(open, unsigned, open->len - 1);
            tokens->list[token->partner].partner = i;
            g_array_set_size(open, open->len - 1);
        }
    }
}

void tokens_split(struct tokens *tokens, const char *path, const GString *text)
{
    struct scanner scanner = {
        .text = text->str,
        .next = text->str,
        .end = text->str + text->len,
        .place = {.file = path, .line = 1},
        .files = g_string_chunk_new(1024),
    };
    GArray *list = g_array_sized_new(FALSE, FALSE, sizeof(struct token), text->len / 8 + 1);
    bool line_start = true;
    while (scanner.next < scanner.end) {
        if (g_ascii_isspace(*scanner.next)) {
            line_start |= *scanner.next == '\n';
            scanner.place.line += *scanner.next++ == '\n';
        } else if (line_start && *scanner.next == '#') {
            scan_directive(&scanner);
        } else {
            struct token token = scanner.place;
            token.start = scanner.next - scanner.text;
            token.kind = scan_token(&scanner);
            token.end = scanner.next - scanner.text;
            g_array_append_val(list, token);
            line_start = false;
        }
    }
    *tokens = (struct tokens){.text = text->str, .count = list->len, .files = scanner.files};
    tokens->list = (struct token *)g_array_free(list, FALSE);
    pair_brackets(tokens);
}

void tokens_free(struct tokens *tokens)
{
    g_free(tokens->list);
    g_string_chunk_free(tokens->files);
}

const struct token *token_at(const struct tokens *tokens, unsigned index)
{
    static const struct token end = {.kind = TOKEN_END, .file = ""};
    return index < tokens->count ? &tokens->list[index] : &end;
}

bool token_is(const struct tokens *tokens, unsigned index, const char *spelling)
{
    const struct token *token = token_at(tokens, index);
    const char *text = tokens->text + token->start;
    size_t bytes = token->end - token->start;
    return *text == *spelling && strlen(spelling) == bytes && memcmp(text, spelling, bytes) == 0;
}

bool token_is_one_of(const struct tokens *tokens, unsigned index, const char *const *spellings)
{
    while (*spellings && !token_is(tokens, index, *spellings)) {
        spellings++;
    }
    return *spellings != NULL;
}

char *token_spelling(const struct tokens *tokens, unsigned index)
{
    const struct token *token = token_at(tokens, index);
    return g_strndup(tokens->text + token->start, token->end - token->start);
}

unsigned token_skip(const struct tokens *tokens, unsigned index)
{
    return MAX(index, token_at(tokens, index)->partner) + 1;
}

unsigned token_from(const struct tokens *tokens, unsigned offset)
{
    unsigned low = 0;
    unsigned high = tokens->count;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (tokens->list[middle].start < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

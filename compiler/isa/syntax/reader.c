/* Goes through the statements of a text, and expands macros, repetitions and conditions. */
#include "compiler/isa/syntax/syntax.h"

#include <string.h>

struct macro {
    GPtrArray *parameters;
    GPtrArray *defaults;
    GArray *body;
};

struct assembly_reader {
    struct listing *listing;
    GHashTable *macros;
    size_t expanded_bytes;
    unsigned expansions;
    int depth;
    bool stopped; /* at a limit */
};

static void free_macro(void *pointer)
{
    struct macro *macro = pointer;
    g_ptr_array_unref(macro->parameters);
    g_ptr_array_unref(macro->defaults);
    g_array_unref(macro->body);
    g_free(macro);
}

/* ---- Labels ---- */

/* Moves the cursor past one "name:" or "1:", and returns that text without its colon. */
static char *take_label(const char **cursor)
{
    const char *after = *cursor;
    char *name = syntax_name(&after);
    if (!name) {
        name = g_strndup(after, strspn(after, "0123456789"));
        after += strlen(name);
    }
    if (!*name || !syntax_accept(&after, ":")) {
        g_free(name);
        return NULL;
    }
    *cursor = after;
    return name;
}

static void define_labels(struct listing *listing, const char **cursor)
{
    for (char *name = NULL; (name = take_label(cursor)); g_free(name)) {
        if (!g_ascii_isdigit(name[0])) {
            listing_define(listing, listing_label(listing, name));
            continue;
        }
        size_t number = g_ascii_strtoull(name, NULL, 10);
        listing_define(listing, listing_numbered_label(listing, number, true));
        size_t defined = GPOINTER_TO_SIZE(g_hash_table_lookup(listing->repeats, GSIZE_TO_POINTER(number)));
        g_hash_table_insert(listing->repeats, GSIZE_TO_POINTER(number), GSIZE_TO_POINTER(defined + 1));
    }
}

/* ---- Blocks ---- */

static const char *const openers[] = {".if", ".ifdef", ".ifndef", ".rept", ".irp", ".macro", NULL};
static const char *const dividers[] = {".else", ".elseif", NULL};
static const char *const closers[] = {".endif", ".endr", ".endm", NULL};

/* Returns the first word after any labels, or "", and leaves the cursor after it. */
static char *keyword(const struct statement *statement, const char **cursor)
{
    *cursor = statement->text;
    for (char *label = NULL; (label = take_label(cursor));) {
        g_free(label);
    }
    char *word = syntax_name(cursor);
    return word ? word : g_strdup("");
}

/* The statement that closes or divides the block that `opener` starts, or `end`. */
static const struct statement *block_end(const struct statement *opener, const struct statement *end,
                                         bool stop_at_dividers)
{
    int depth = 0;
    for (const struct statement *statement = opener + 1; statement < end; statement++) {
        const char *cursor = NULL;
        g_autofree char *word = keyword(statement, &cursor);
        depth += g_strv_contains(openers, word) - g_strv_contains(closers, word);
        if (depth < 0 || (depth == 0 && stop_at_dividers && g_strv_contains(dividers, word))) {
            return statement;
        }
    }
    return end;
}

static void run(struct assembly_reader *reader, const struct statement *statement,
                const struct statement *end);

/* Runs the inside of a block, and then defines any labels on the line that closes it. */
static void run_block(struct assembly_reader *reader, const struct statement *first,
                      const struct statement *closer)
{
    run(reader, first, closer);
    const char *cursor = closer->text;
    define_labels(reader->listing, &cursor);
}

/* Splits at commas outside parentheses. */
static GPtrArray *split_arguments(const char *cursor)
{
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
    for (bool more = !syntax_at_end(&cursor); more; more = syntax_accept(&cursor, ",")) {
        const char *start = cursor;
        for (int depth = 0; *cursor && (*cursor != ',' || depth > 0); cursor++) {
            depth += (*cursor == '(') - (*cursor == ')');
        }
        g_ptr_array_add(arguments, g_strstrip(g_strndup(start, cursor - start)));
    }
    return arguments;
}

static void substitute(const struct assembly_reader *reader, GString *out, const char *text, GPtrArray *names,
                       char *const *values)
{
    while (*text && out->len <= LIMIT_EXPANDED_BYTES) {
        if (*text != '\\') {
            g_string_append_c(out, *text++);
            continue;
        }
        size_t length = strspn(++text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        g_autofree char *name = g_strndup(text, length);
        unsigned index = 0;
        if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index)) {
            g_string_append(out, values[index]);
            text += length;
        } else if (*text == '@') {
            g_string_append_printf(out, "%u", reader->expansions);
            text++;
        } else if (text[0] == '(' && text[1] == ')') {
            text += 2;
        } else {
            g_string_append_c(out, '\\');
        }
    }
}

static bool charge(struct assembly_reader *reader, size_t bytes)
{
    /* The fixed part bounds the work of expanding empty text. */
    reader->expanded_bytes += bytes + 32;
    if (!reader->stopped && reader->expanded_bytes > LIMIT_EXPANDED_BYTES) {
        reader->stopped = true;
        listing_fail(reader->listing, "macros and repetitions expand to more than %d MB",
                     LIMIT_EXPANDED_BYTES >> 20);
    }
    return !reader->stopped;
}

/* `body` ends with the statement that closes it. */
static void expand(struct assembly_reader *reader, const struct statement *body, size_t count,
                   GPtrArray *names, char *const *values)
{
    g_autoptr(GArray) copy = g_array_new(FALSE, FALSE, sizeof(struct statement));
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        substitute(reader, g_string_truncate(text, 0), body[i].text, names, values);
        if (!charge(reader, text->len)) {
            return;
        }
        struct statement statement = {g_string_chunk_insert_const(reader->listing->strings, text->str),
                                      body[i].origin};
        g_array_append_val(copy, statement);
    }
    reader->expansions++;
    const struct statement *first = (const struct statement *)copy->data;
    run_block(reader, first, first + count - 1);
}

static void define_macro(struct assembly_reader *reader, const char *cursor, const struct statement *body,
                         size_t count)
{
    char *name = syntax_name(&cursor);
    if (!name || g_hash_table_contains(reader->macros, name)) {
        listing_fail(reader->listing, "a macro needs a name that no other macro has");
        g_free(name);
        return;
    }
    struct macro *macro = g_new(struct macro, 1);
    macro->parameters = g_ptr_array_new_with_free_func(g_free);
    macro->defaults = g_ptr_array_new_with_free_func(g_free);
    macro->body = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *body), body, count);
    g_hash_table_insert(reader->macros, name, macro);
    for (;;) {
        syntax_accept(&cursor, ",");
        char *parameter = syntax_name(&cursor);
        if (!parameter) {
            syntax_expect_end(reader->listing, &cursor);
            return;
        }
        syntax_accept(&cursor, ":req");
        size_t length = syntax_accept(&cursor, "=") ? strcspn(cursor, ",") : 0;
        g_ptr_array_add(macro->parameters, parameter);
        g_ptr_array_add(macro->defaults, g_strstrip(g_strndup(cursor, length)));
        cursor += length;
    }
}

static void call_macro(struct assembly_reader *reader, const char *name, const struct macro *macro,
                       const char *cursor)
{
    g_autoptr(GPtrArray) arguments = split_arguments(cursor);
    unsigned count = macro->parameters->len;
    if (arguments->len > count) {
        listing_fail(reader->listing, "macro '%s' takes at most %u arguments", name, count);
        return;
    }
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++) {
        char *given = i < arguments->len ? arguments->pdata[i] : "";
        g_ptr_array_add(values, *given ? given : macro->defaults->pdata[i]);
    }
    expand(reader, (const struct statement *)macro->body->data, macro->body->len, macro->parameters,
           (char *const *)values->pdata);
}

static void repeat(struct assembly_reader *reader, const char *word, const char *cursor,
                   const struct statement *body, size_t count)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (g_str_equal(word, ".rept")) {
        int64_t times = 0;
        if (expression_read_number(reader->listing, &cursor, &times) &&
            syntax_expect_end(reader->listing, &cursor)) {
            for (int64_t i = 0; i < times && !reader->stopped; i++) {
                expand(reader, body, count, names, NULL);
            }
        }
        return;
    }
    g_autoptr(GPtrArray) arguments = split_arguments(cursor);
    if (arguments->len < 2) {
        listing_fail(reader->listing, "'.irp' needs a name and a list of values, with commas between them");
        return;
    }
    g_ptr_array_add(names, arguments->pdata[0]);
    for (unsigned i = 1; i < arguments->len && !reader->stopped; i++) {
        expand(reader, body, count, names, (char *const *)&arguments->pdata[i]);
    }
}

static bool holds(struct listing *listing, const struct statement *statement)
{
    const char *cursor = NULL;
    g_autofree char *word = keyword(statement, &cursor);
    int64_t value = 1;
    listing->origin = statement->origin;
    if (g_str_has_suffix(word, "def")) {
        g_autofree char *name = syntax_name(&cursor);
        const struct label *label = name ? g_hash_table_lookup(listing->names, name) : NULL;
        value = (label && label->kind != LABEL_UNDEFINED) == g_str_equal(word, ".ifdef");
    } else if (!g_str_equal(word, ".else") && !expression_read_number(listing, &cursor, &value)) {
        return false;
    }
    return syntax_expect_end(listing, &cursor) && value != 0;
}

/* Returns the block's last statement. */
static const struct statement *open_block(struct assembly_reader *reader, const char *word,
                                          const char *cursor, const struct statement *opener,
                                          const struct statement *end)
{
    bool condition = g_str_has_prefix(word, ".if");
    bool macro = g_str_equal(word, ".macro");
    const char *wanted = condition ? ".endif" : macro ? ".endm" : ".endr";
    const struct statement *closer = block_end(opener, end, false);
    const char *rest = NULL;
    g_autofree char *found = closer < end ? keyword(closer, &rest) : NULL;
    if (g_strcmp0(found, wanted) != 0) {
        listing_fail(reader->listing, "'%s' has no matching '%s'", word, wanted);
        return end - 1;
    }
    if (macro) {
        define_macro(reader, cursor, opener + 1, closer - opener);
    } else if (!condition) {
        repeat(reader, word, cursor, opener + 1, closer - opener);
    }
    for (const struct statement *arm = opener, *next = NULL; condition && arm < closer; arm = next) {
        next = block_end(arm, end, true);
        if (holds(reader->listing, arm)) {
            run_block(reader, arm + 1, next);
            break;
        }
    }
    return closer;
}

static void run_statement(struct assembly_reader *reader, const char *word, const char *cursor)
{
    struct listing *listing = reader->listing;
    const struct macro *macro = g_hash_table_lookup(reader->macros, word);
    if (syntax_accept(&cursor, "=")) {
        directive_equate(listing, word, cursor);
    } else if (macro) {
        call_macro(reader, word, macro, cursor);
    } else if (g_strv_contains(closers, word) || g_strv_contains(dividers, word)) {
        listing_fail(listing, "'%s' is outside any block that it could belong to", word);
    } else if (word[0] == '.') {
        directive_read(listing, word, cursor);
    } else {
        instruction_read(listing, word, cursor);
    }
}

static void run(struct assembly_reader *reader, const struct statement *statement,
                const struct statement *end)
{
    struct listing *listing = reader->listing;
    if (++reader->depth > LIMIT_NESTING + 1) {
        reader->stopped = true;
        listing_fail(listing, "macros, repetitions and conditions are nested more than %d deep",
                     LIMIT_NESTING);
    }
    for (; statement < end && !reader->stopped; statement++) {
        const char *cursor = statement->text;
        listing->origin = statement->origin;
        define_labels(listing, &cursor);
        g_autofree char *word = syntax_name(&cursor);
        if (!word) {
            syntax_expect_end(listing, &cursor);
        } else if (g_strv_contains(openers, word)) {
            statement = open_block(reader, word, cursor, statement, end);
        } else {
            run_statement(reader, word, cursor);
        }
        if (!reader->stopped && listing->code->len > LIMIT_INSTRUCTIONS) {
            reader->stopped = true;
            listing_fail(listing, "a file can hold at most %d instructions", LIMIT_INSTRUCTIONS);
        }
        reader->stopped |= listing->problems->len == LIMIT_ERRORS;
    }
    reader->depth--;
}

bool listing_parse(struct listing *listing, const char *text, size_t bytes)
{
    const char *end = text + bytes;
    if (memchr(text, '\0', bytes)) {
        listing->origin.line = listing->whole_file ? 0 : listing->origin.line;
        return listing_fail(listing,
                            "this is not assembly text: it holds a NUL byte (is it UTF-16, or binary?)");
    }
    g_autoptr(GArray) statements = syntax_statements(listing, text, end);
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_macro);
    struct assembly_reader reader = {.listing = listing, .macros = macros};
    if (statements->len > 0) {
        const struct statement *first = (const struct statement *)statements->data;
        run(&reader, first, first + statements->len);
    }
    listing_end_code(listing);
    if (listing->problems->len > 0) {
        return false;
    }
    for (size_t i = 0; i < listing->code->len; i++) {
        instruction_resolve(listing, listing_instruction(listing, i));
    }
    return listing->problems->len == 0;
}

#include "compiler/driver/compile/retry_flags.h"

#include "compiler/driver/link/libraries.h"
#include "compiler/driver/words.h"
#include "compiler/front/tokens.h"

/* A variable called index or log clashes with clang's built-in function, even without that function's header.
 * Such a name is never followed by a parenthesis. */
static void disable_uncalled_builtins(const struct tokens *tokens, GPtrArray *flags)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < tokens->count; i++) {
        if (tokens->list[i].kind == TOKEN_WORD && token_is(tokens, i + 1, "(")) {
            g_hash_table_add(seen, token_spelling(tokens, i));
        }
    }
    for (unsigned i = 0; i < tokens->count; i++) {
        char *name = tokens->list[i].kind == TOKEN_WORD ? token_spelling(tokens, i) : NULL;
        if (name && g_hash_table_add(seen, name) && libraries_have_function(name)) {
            words_add_printf(flags, "-fno-builtin-%s", name);
        }
    }
}

/* Open MPI's C++ bindings have templates, which cannot be within extern "C". */
static void skip_bindings_in_extern_c(const struct tokens *tokens, GPtrArray *flags)
{
    unsigned block_end = 0;
    for (unsigned i = 0; i < tokens->count; i++) {
        if (token_is(tokens, i, "{") && token_is(tokens, i - 1, "\"C\"")) {
            block_end = MAX(block_end, tokens->list[i].partner);
        } else if (i < block_end && token_is(tokens, i, "namespace") && token_is(tokens, i + 1, "MPI")) {
            words_add(flags, "-DOMPI_SKIP_MPICXX", NULL);
            return;
        }
    }
}

bool retry_flags_from_tokens(const struct unit *unit, const GString *text, GPtrArray *flags)
{
    guint flags_before = flags->len;
    struct tokens tokens;
    tokens_split(&tokens, unit->path, text);
    (unit->language == LANGUAGE_CXX ? skip_bindings_in_extern_c : disable_uncalled_builtins)(&tokens, flags);
    tokens_free(&tokens);
    return flags->len > flags_before;
}

void retry_flags_add_cxx_headers(GPtrArray *preprocessor_flags)
{
    words_add_split(preprocessor_flags,
                    "-include algorithm -include climits -include cstdio -include cstdlib -include cstring "
                    "-include memory -include stdint.h -include unistd.h",
                    " ");
}

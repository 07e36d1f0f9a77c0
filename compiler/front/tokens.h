/* A tokenizer for preprocessed C or C++. Each token has the file and line that it came from. It accepts any
 * bytes, and leaves invalid C for clang to refuse. */
#ifndef SWEMU_COMPILER_FRONT_TOKENS_H
#define SWEMU_COMPILER_FRONT_TOKENS_H

#include <glib.h>
#include <stdbool.h>

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_PUNCTUATION, /* always one byte: `<<=` is three tokens */
};

struct token {
    unsigned start, end; /* offsets in the text */
    unsigned line;
    unsigned partner; /* for a bracket, the index of its other half; otherwise, or if unpaired, its own */
    const char *file;
    enum token_kind kind;
    bool system; /* from a system header */
};

struct tokens {
    const char *text;
    struct token *list;
    unsigned count;
    GStringChunk *files;
};

/* The text must outlive the tokens, and end with a NUL. */
void tokens_split(struct tokens *tokens, const char *path, const GString *text);
void tokens_free(struct tokens *tokens);

/* These take any index: beyond either end there is a TOKEN_END. */
const struct token *token_at(const struct tokens *tokens, unsigned index);
bool token_is(const struct tokens *tokens, unsigned index, const char *spelling);
bool token_is_one_of(const struct tokens *tokens, unsigned index, const char *const *spellings);
char *token_spelling(const struct tokens *tokens, unsigned index);

/* The index after a token, or after the whole group if the token opens one. */
unsigned token_skip(const struct tokens *tokens, unsigned index);

/* The index of the first token that starts at or after an offset. */
unsigned token_from(const struct tokens *tokens, unsigned offset);

#endif

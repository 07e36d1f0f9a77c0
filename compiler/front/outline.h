/* An outline is the syntax tree of a file that uses vectors, parsed with scalars in their place. clang builds
 * no tree for a conversion that it refuses. So libclang parses a copy of the text, with the same offsets, in
 * which each vector type is a distinct scalar type, its stand-in. The tree then holds every conversion that C
 * would make between scalars. */
#ifndef SWEMU_COMPILER_FRONT_OUTLINE_H
#define SWEMU_COMPILER_FRONT_OUTLINE_H

#include "compiler/front/syntax_tree.h"
#include "compiler/front/tokens.h"
#include "compiler/front/vector_types.h"

struct outline {
    const struct tokens *tokens;
    const struct vector_set *vectors;
    const struct unit *unit;
    unsigned first_type; /* the token at which simd.h starts to define the types */
    char *own_folder;    /* that of swemu's headers, with its final slash */
    CXIndex index;
    CXTranslationUnit tree;
    GHashTable *lanes; /* the index of the `[` of each subscript of a vector, which the tree lacks */
};

/* Returns whether the program's own code has vectors: if not, there is no need to parse. */
bool outline_begin(struct outline *outline, const struct unit *unit, const struct tokens *tokens);
bool outline_parse(struct outline *outline, const char *const *dialect);
void outline_free(struct outline *outline);

/* Whether a token is the program's, and not from swemu's headers or the system's. */
bool outline_is_users(const struct outline *outline, unsigned index);

enum shape outline_shape(const struct outline *outline, CXType type);

#endif

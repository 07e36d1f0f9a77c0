#include "compiler/front/front.h"

#include "compiler/diagnostic.h"
#include "compiler/front/assembly.h"
#include "compiler/front/conversions.h"
#include "compiler/front/declarations.h"

enum {
    LARGEST_SOURCE_MEGABYTES = 256,
};

static bool fix_vectors(const struct unit *unit, const char *const *dialect, const struct tokens *tokens,
                        GString *source)
{
    struct outline outline;
    struct edits *edits = edits_new();
    bool ok =
        outline_parse(&outline, unit, dialect, tokens) && (!outline.tree || fix_conversions(&outline, edits));
    outline_free(&outline);
    edits_apply(edits, source);
    return ok;
}

bool front_fix(const struct unit *unit, const char *const *dialect, GString *source)
{
    if (source->len > (size_t)LARGEST_SOURCE_MEGABYTES << 20) {
        diagnose_error(unit->path, 0, "the preprocessed source is larger than %d MB",
                       LARGEST_SOURCE_MEGABYTES);
        return false;
    }
    struct tokens tokens;
    tokens_split(&tokens, unit->path, source);
    struct edits *edits = edits_new();
    bool ok = fix_assembly(&tokens, edits);
    if (unit->language == LANGUAGE_C) {
        fix_declarations(&tokens, edits);
    }
    /* These come first, because clang leaves what it refuses out of the syntax tree. */
    if (edits_apply(edits, source)) {
        tokens_free(&tokens);
        tokens_split(&tokens, unit->path, source);
    }
    ok = ok && fix_vectors(unit, dialect, &tokens, source);
    tokens_free(&tokens);
    return ok;
}

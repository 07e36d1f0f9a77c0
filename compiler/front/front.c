#include "compiler/front/front.h"

#include "compiler/front/assembly.h"

bool front_fix(const struct unit *unit, const char *const *dialect, GString *source)
{
    (void)dialect;
    struct tokens tokens;
    tokens_split(&tokens, unit->path, source);
    struct edits *edits = edits_new();
    bool ok = fix_assembly(&tokens, edits);
    edits_apply(edits, source);
    tokens_free(&tokens);
    return ok;
}

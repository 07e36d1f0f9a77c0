#include "compiler/front/shifts.h"

static void fix_count(const struct tokens *tokens, unsigned first, const char *shift, struct edits *edits)
{
    static const char *const tighter[] = {"+", "-", "*", "/", "%", "[", NULL};
    unsigned literal = first;
    while (token_is(tokens, literal, "(")) {
        literal++;
    }
    unsigned end = token_skip(tokens, first);
    if (token_at(tokens, literal)->kind != TOKEN_NUMBER || end - literal != literal - first + 1 ||
        token_is_one_of(tokens, end, tighter)) {
        return;
    }
    g_autofree char *spelling = token_spelling(tokens, literal);
    int count = (int)MIN(g_ascii_strtoull(spelling, NULL, 0), 64);
    if (count >= 32 && count < 64) {
        g_autofree char *rest = g_strdup_printf("%s16%s16", shift, shift);
        g_autofree char *shorter = g_strdup_printf("%d", count - 32);
        edits_replace(edits, token_at(tokens, literal)->start, token_at(tokens, literal)->end, shorter);
        edits_wrap(edits, token_at(tokens, first)->start, token_at(tokens, end - 1)->end, "", rest);
    }
}

/* Whether the left operand, which ends at this token, is visibly a constant, and so no vector. */
static bool is_constant(const struct tokens *tokens, unsigned last)
{
    static const char *const types[] = {"int", "unsigned", "signed", "long", NULL};
    static const char *const operators[] = {"+", "*", "/", "%", NULL};
    unsigned first = token_at(tokens, last)->partner;
    for (unsigned i = first; i <= last; i++) {
        if (token_at(tokens, i)->kind == TOKEN_WORD && !token_is_one_of(tokens, i, types)) {
            return false;
        }
    }
    bool is_call = token_at(tokens, first - 1)->kind == TOKEN_WORD && token_is(tokens, first, "(") &&
                   !token_is(tokens, first - 1, "return");
    return !token_is(tokens, last, "]") && !is_call && !token_is_one_of(tokens, first - 1, operators);
}

void fix_shifts(const struct tokens *tokens, struct edits *edits)
{
    for (unsigned i = 1; i < tokens->count; i++) {
        bool left = token_is(tokens, i, "<") && token_is(tokens, i + 1, "<");
        bool right = token_is(tokens, i, ">") && token_is(tokens, i + 1, ">");
        if ((left || right) && !token_at(tokens, i)->system && is_constant(tokens, i - 1)) {
            fix_count(tokens, i + 2, left ? "<<" : ">>", edits);
        }
    }
}

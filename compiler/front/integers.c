#include "compiler/front/integers.h"

#include "compiler/front/edits.h"
#include "compiler/front/prototypes.h"
#include "compiler/front/syntax_tree.h"
#include "compiler/front/tokens.h"

#include <string.h>

/* Text between these is only for clang. */
#define ONLY_CLANG(text) "/*swemu<*/" text "/*>swemu*/"

struct rewriting {
    const GString *source;
    bool is_cxx;
    struct edits *edits;
    GString *signatures;
};

/* clang skips a nested function, so it is shown a prototype and then a block literal with the same body. */
static void disguise_nested_functions(const struct unit *unit, GString *source)
{
    static const char *const statements[] = {"if", "for", "while", "switch", "return", "__attribute__", NULL};
    struct tokens tokens;
    tokens_split(&tokens, unit->path, source);
    struct edits *edits = edits_new();
    for (unsigned i = 0, outer_end = 0; i < tokens.count; i++) {
        if (!token_is(&tokens, i, "{")) {
            continue;
        }
        unsigned open = token_at(&tokens, i - 1)->partner;
        if (i < outer_end && token_is(&tokens, i - 1, ")") &&
            token_at(&tokens, open - 1)->kind == TOKEN_WORD &&
            !token_is_one_of(&tokens, open - 1, statements)) {
            g_autoptr(GString) start = g_string_new(NULL);
            for (unsigned at = open; at < i; at++) {
                g_autofree char *spelling = token_spelling(&tokens, at);
                g_string_append_printf(start, "%s%s", spelling, *spelling == '.' ? "" : " ");
            }
            g_autofree char *before = g_strdup_printf(ONLY_CLANG(";^%s"), start->str);
            edits_wrap(edits, token_at(&tokens, i)->start, token_at(&tokens, token_skip(&tokens, i) - 1)->end,
                       before, ONLY_CLANG(";"));
        }
        outer_end = MAX(outer_end, token_skip(&tokens, i));
    }
    tokens_free(&tokens);
    edits_apply(edits, source);
}

static CXType type_of(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

/* The size of an integer type other than bool, or 0 for any other type. */
static long long integer_bytes(CXType type)
{
    return type.kind > CXType_Bool && type.kind <= CXType_Int128 ? clang_Type_getSizeOf(type) : 0;
}

static bool is_floating(CXType type)
{
    return type.kind >= CXType_Float && type.kind <= CXType_LongDouble;
}

static void wrap(const struct rewriting *rewriting, CXCursor cursor, const char *before, const char *after)
{
    struct span span = syntax_span(cursor);
    if (span.start < span.end) {
        edits_wrap(rewriting->edits, span.start, span.end, before, after);
    }
}

static bool is_count_in_range(CXCursor count, long long bytes)
{
    CXEvalResult result = clang_Cursor_Evaluate(count);
    bool is_in_range = result && clang_EvalResult_getKind(result) == CXEval_Int &&
                       clang_EvalResult_getAsUnsigned(result) < 8ULL * bytes;
    clang_EvalResult_dispose(result);
    return is_in_range;
}

static void fix_shift(const struct rewriting *rewriting, CXCursor shift, const CXCursor operands[2])
{
    CXType type = type_of(shift);
    long long bytes = MAX(integer_bytes(type), 4);
    if (!integer_bytes(type) || bytes > 8 || !integer_bytes(type_of(operands[1])) ||
        is_count_in_range(operands[1], bytes)) {
        return;
    }
    wrap(rewriting, operands[1], "((", ") & 63)");
    if (bytes == 8) {
        return;
    }
    if (shift.kind == CXCursor_BinaryOperator) {
        wrap(rewriting, operands[0], "(long)(", ")");
        wrap(rewriting, shift, type.kind == CXType_UInt ? "((unsigned)(" : "((int)(", "))");
        return;
    }
    /* An assignment must evaluate its left side once, so it multiplies or divides by a power of two. */
    unsigned left_end = syntax_span(operands[0]).end;
    const char *symbol =
        rewriting->source->str + left_end + strspn(rewriting->source->str + left_end, " \t\n");
    unsigned at = (unsigned)(symbol - rewriting->source->str);
    if (*symbol == '<' || (*symbol == '>' && type.kind == CXType_UInt)) {
        edits_replace(rewriting->edits, at, at + 3, *symbol == '<' ? "*= 1UL <<" : "/= 1UL <<");
    } else {
        wrap(rewriting, operands[1],
             "__extension__({ int __swemu_n = ", "; __swemu_n > 31 ? 31 : __swemu_n; })");
    }
}

static void fix_arguments(const struct rewriting *rewriting, CXCursor call, CXCursor callee)
{
    CXType type = type_of(callee);
    type = type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
    bool is_builtin = g_str_has_prefix(rewriting->source->str + syntax_span(callee).start, "__");
    if (!clang_isFunctionTypeVariadic(type) || is_builtin) {
        return;
    }
    for (int i = clang_getNumArgTypes(type); i < clang_Cursor_getNumArguments(call); i++) {
        CXCursor argument = clang_Cursor_getArgument(call, i);
        if (integer_bytes(type_of(argument)) != 4) {
            continue;
        }
        /* GCC knows undeclared functions that clang takes for ints, so in C it has the last word. */
        wrap(rewriting, argument,
             rewriting->is_cxx ? "(long)(int)(" : "__extension__({ __auto_type __swemu_v = +(",
             rewriting->is_cxx
                 ? ")"
                 : "); _Generic(__swemu_v, int: (long)__swemu_v, unsigned: (long)(int)__swemu_v, "
                   "default: __swemu_v); })");
    }
}

struct children {
    const struct rewriting *rewriting;
    CXCursor first[2];
    CXCursor last;
    unsigned count;
};

/* Operands come before their expression, as edits_wrap needs. */
static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    struct children *siblings = data;
    if (siblings->count < G_N_ELEMENTS(siblings->first)) {
        siblings->first[siblings->count] = cursor;
    }
    siblings->count++;
    siblings->last = cursor;
    if (clang_isDeclaration(cursor.kind) &&
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))) {
        return CXChildVisit_Continue;
    }
    struct children children = {.rewriting = siblings->rewriting};
    clang_visitChildren(cursor, visit, &children);

    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    bool is_cast = cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_CStyleCastExpr ||
                   cursor.kind == CXCursor_CXXStaticCastExpr || cursor.kind == CXCursor_CXXFunctionalCastExpr;
    long long bytes = clang_isExpression(cursor.kind) ? integer_bytes(type_of(cursor)) : 0;
    if (children.count == 2 && (kind == CXBinaryOperator_Shl || kind == CXBinaryOperator_Shr ||
                                kind == CXBinaryOperator_ShlAssign || kind == CXBinaryOperator_ShrAssign)) {
        fix_shift(children.rewriting, cursor, children.first);
    } else if (children.count && cursor.kind == CXCursor_CallExpr) {
        fix_arguments(children.rewriting, cursor, children.first[0]);
    } else if (children.count && is_cast && bytes > 0 && bytes < 8 && is_floating(type_of(children.last))) {
        wrap(children.rewriting, children.last, "(long)(", ")");
    }
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult visit_top_level(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const struct rewriting *rewriting = data;
    prototypes_publish(cursor, rewriting->signatures);
    return visit(cursor, parent, &(struct children){.rewriting = rewriting});
}

void fix_integers(const struct unit *unit, const char *standard, GString *source)
{
    g_autoptr(GString) signatures = g_string_new("\n");
    struct rewriting rewriting = {source, unit->language == LANGUAGE_CXX, edits_new(), signatures};
    if (!rewriting.is_cxx) {
        disguise_nested_functions(unit, source);
    }
    const char *const flags[] = {standard, "-fblocks", "-Wno-everything", NULL};
    syntax_tree_walk(source, unit->language, flags, visit_top_level, &rewriting);
    edits_apply(rewriting.edits, source);

    g_autoptr(GRegex) disguise = g_regex_new("/\\*swemu<\\*/.*?/\\*>swemu\\*/", G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(disguise, source->str, -1, 0, "", 0, NULL);
    g_string_append(g_string_assign(source, text), signatures->str);
}

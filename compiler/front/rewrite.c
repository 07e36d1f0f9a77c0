#include "compiler/front/rewrite.h"

#include <string.h>

/* Text to put around an expression. */
struct wrapping {
    char before[128];
    char after[128];
};

/* Whether the type is one 256-bit number, and not a set of lanes. */
static bool is_whole(enum shape shape)
{
    return shape == SHAPE_INT256 || shape == SHAPE_UINT256;
}

enum shape common_shape(enum shape a, enum shape b)
{
    return a == SHAPE_OTHER || b == SHAPE_OTHER ? SHAPE_OTHER : MAX(a, b);
}

enum shape declared_shape(CXCursor cursor)
{
    return outline_shape(clang_getCursorType(cursor));
}

/* ---- Conversions ---- */

/* The token of the vector subscript that follows an offset, or 0. */
static unsigned lane_after(const struct rewriter *rewriter, unsigned offset)
{
    unsigned index = token_from(rewriter->tokens, offset);
    return g_hash_table_contains(rewriter->outline->lanes, GUINT_TO_POINTER(index)) ? index : 0;
}

/* In the tree, a token may have lost its last letter. */
static unsigned end_in_tree(const struct rewriter *rewriter, CXCursor cursor)
{
    unsigned end = syntax_span(cursor).end;
    unsigned end_of_token = token_at(rewriter->tokens, token_from(rewriter->tokens, end) - 1)->end;
    return MAX(end, end_of_token);
}

bool is_subscripted(const struct rewriter *rewriter, CXCursor cursor)
{
    return lane_after(rewriter, end_in_tree(rewriter, cursor)) != 0;
}

struct span span_of(const struct rewriter *rewriter, CXCursor cursor)
{
    struct span span = {syntax_span(cursor).start, end_in_tree(rewriter, cursor)};
    unsigned lane = lane_after(rewriter, span.end);
    if (lane) {
        span.end = token_at(rewriter->tokens, token_skip(rewriter->tokens, lane) - 1)->end;
    }
    return span;
}

static void wrap(const struct rewriter *rewriter, CXCursor cursor, const char *before, const char *after)
{
    struct span span = span_of(rewriter, cursor);
    if (span.start < span.end) {
        edits_wrap(rewriter->edits, span.start, span.end, before, after);
    }
}

/* A floatv4 has the bits of a doublev4 in a register, so it reaches the integers through that. */
static struct wrapping conversion(enum shape from, enum shape to)
{
    const char *type = vector_types[to].name;
    const char *before = "((%s)(";
    const char *after = "))";
    if (to == SHAPE_SCALAR) {
        before = "((";
        after = ")[0])";
    } else if (from == SHAPE_SCALAR && is_whole(to)) {
        before = "((%s)((__swemu_longs)(long)(";
        after = ") >> __extension__(__swemu_longs){0, 63, 63, 63}))";
    } else if (from == SHAPE_SCALAR) {
        before = "((%s)(%s)(";
    } else if (to == SHAPE_FLOATV4) {
        before = "__builtin_convertvector((__swemu_doublev4)(";
        after = "), __swemu_floatv4)";
    } else if (from == SHAPE_FLOATV4) {
        before = "((%s)__builtin_convertvector((";
        after = "), __swemu_doublev4))";
    }
    struct wrapping wrapping;
    g_snprintf(wrapping.before, sizeof wrapping.before, before, type, vector_types[to].lane);
    g_strlcpy(wrapping.after, after, sizeof wrapping.after);
    return wrapping;
}

enum shape convert(const struct rewriter *rewriter, struct value value, enum shape to)
{
    if (value.shape != to && common_shape(value.shape, to) != SHAPE_OTHER) {
        struct wrapping wrapping = conversion(value.shape, to);
        wrap(rewriter, value.cursor, wrapping.before, wrapping.after);
    }
    return to;
}

/* ---- Operators ---- */

/* The text of the binary operator that follows an operand. libclang gives only its kind. */
static struct span operator_after(const struct rewriter *rewriter, CXCursor left)
{
    const struct token *token =
        token_at(rewriter->tokens, token_from(rewriter->tokens, span_of(rewriter, left).end));
    const char *text = rewriter->tokens->text + token->start;
    if (token->kind != TOKEN_PUNCTUATION) {
        return (struct span){token->start, token->end};
    }
    unsigned bytes = strchr("<>&|", text[0]) && text[1] == text[0] ? 2 : 1;
    return (struct span){token->start, token->start + bytes + (text[bytes] == '=')};
}

/* The machine takes the count modulo the width of a lane, where clang leaves a large count undefined. */
static void fix_count(const struct rewriter *rewriter, struct value count, enum shape shifted)
{
    bool by_lane = is_vector(count.shape) && !is_whole(shifted);
    convert(rewriter, count, by_lane ? shifted : SHAPE_SCALAR);
    if (!is_whole(shifted)) {
        wrap(rewriter, count.cursor, by_lane ? "((" : "((int)(", ") & 31)");
    }
}

static char *whole_shift(const struct rewriter *rewriter, struct span symbol, enum shape shape)
{
    return g_strdup_printf("((%s)__swemu_%s((__swemu_uint256)(", vector_types[shape].name,
                           rewriter->tokens->text[symbol.start] == '<' ? "sllow" : "srlow");
}

static enum shape fix_shift(const struct rewriter *rewriter, CXCursor cursor, struct span symbol,
                            struct value left, struct value right)
{
    if (!is_vector(left.shape)) {
        return convert(rewriter, right, SHAPE_SCALAR);
    }
    fix_count(rewriter, right, left.shape);
    if (is_whole(left.shape)) {
        g_autofree char *call = whole_shift(rewriter, symbol, left.shape);
        edits_replace(rewriter->edits, symbol.start, symbol.end, "),");
        wrap(rewriter, cursor, call, "))");
    }
    return left.shape;
}

/* Turns `left op= right` into `left = before left between right after`, and evaluates `left` once. */
static void expand_assignment(const struct rewriter *rewriter, CXCursor cursor, struct span symbol,
                              CXCursor left, const char *const parts[3])
{
    struct span span = span_of(rewriter, left);
    unsigned first = token_from(rewriter->tokens, span.start);
    while (token_is(rewriter->tokens, first, "(") &&
           token_is(rewriter->tokens, token_skip(rewriter->tokens, first) - 1, ")") &&
           token_at(rewriter->tokens, token_skip(rewriter->tokens, first) - 1)->end == span.end) {
        span.end = token_at(rewriter->tokens, token_skip(rewriter->tokens, first) - 2)->end;
        first++;
    }
    /* A plain variable may be declared `register`, and then has no address. */
    bool named = token_at(rewriter->tokens, first)->end == span.end;
    g_autofree char *name = named ? token_spelling(rewriter->tokens, first) : g_strdup("*__swemu_left");
    g_autofree char *middle =
        g_strconcat(named ? "= " : "); *__swemu_left = ", parts[0], name, parts[1], "(", NULL);
    g_autofree char *after = g_strconcat(")", parts[2], named ? "" : "; })", NULL);
    edits_replace(rewriter->edits, symbol.start, symbol.end, middle);
    wrap(rewriter, cursor, named ? "" : "__extension__({ __auto_type __swemu_left = &(", after);
}

static enum shape fix_compound_assignment(const struct rewriter *rewriter, CXCursor cursor,
                                          struct span symbol, struct value left, struct value right)
{
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    bool shift = kind == CXBinaryOperator_ShlAssign || kind == CXBinaryOperator_ShrAssign;
    if (shift && is_vector(left.shape)) {
        fix_count(rewriter, right, left.shape);
        if (is_whole(left.shape)) {
            g_autofree char *call = whole_shift(rewriter, symbol, left.shape);
            expand_assignment(rewriter, cursor, symbol, left.cursor, (const char *[]){call, "), ", "))"});
        }
    } else if (is_vector(left.shape) && right.shape > left.shape) {
        /* The operation is that of the wider type, and only its result is narrowed. */
        struct wrapping widen = conversion(left.shape, right.shape);
        struct wrapping narrow = conversion(right.shape, left.shape);
        g_autofree char *before = g_strconcat(narrow.before, widen.before, NULL);
        g_autofree char *between =
            g_strdup_printf("%s %c ", widen.after, rewriter->tokens->text[symbol.start]);
        expand_assignment(rewriter, cursor, symbol, left.cursor,
                          (const char *[]){before, between, narrow.after});
    } else {
        convert(rewriter, right, left.shape);
    }
    return left.shape;
}

enum shape convert_both(const struct rewriter *rewriter, struct value left, struct value right,
                        enum shape shape)
{
    convert(rewriter, left, shape);
    return convert(rewriter, right, shape);
}

enum shape rewrite_fallback(const struct rewriter *rewriter, CXCursor cursor, struct value first,
                            struct value second)
{
    enum shape common = common_shape(first.shape, second.shape);
    if (!is_vector(common)) {
        return MIN(declared_shape(cursor), SHAPE_SCALAR);
    }
    struct wrapping widen =
        first.shape == common ? (struct wrapping){"", ""} : conversion(first.shape, common);
    g_autofree char *middle = g_strconcat("; __swemu_first", is_vector(first.shape) ? "[0]" : "", " ? ",
                                          widen.before, "__swemu_first", widen.after, NULL);
    struct span symbol = operator_after(rewriter, first.cursor);
    convert(rewriter, second, common);
    edits_replace(rewriter->edits, symbol.start, symbol.end, middle);
    wrap(rewriter, cursor, "__extension__({ __auto_type __swemu_first = ", "; })");
    return common;
}

enum shape rewrite_binary(const struct rewriter *rewriter, CXCursor cursor, struct value left,
                          struct value right)
{
    enum shape common = common_shape(left.shape, right.shape);
    if (!is_vector(left.shape) && !is_vector(right.shape)) {
        return MIN(declared_shape(cursor), SHAPE_SCALAR);
    }
    struct span symbol = operator_after(rewriter, left.cursor);
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    if (kind == CXBinaryOperator_Comma) {
        return right.shape;
    }
    if (kind == CXBinaryOperator_Assign) {
        return convert(rewriter, right, left.shape);
    }
    if ((kind >= CXBinaryOperator_LT && kind <= CXBinaryOperator_NE) || kind == CXBinaryOperator_LAnd ||
        kind == CXBinaryOperator_LOr ||
        clang_getCanonicalType(clang_getCursorType(cursor)).kind == CXType_Pointer) {
        return convert_both(rewriter, left, right, SHAPE_SCALAR);
    }
    if (common == SHAPE_OTHER) {
        return SHAPE_OTHER;
    }
    if (cursor.kind == CXCursor_CompoundAssignOperator) {
        return fix_compound_assignment(rewriter, cursor, symbol, left, right);
    }
    if (kind == CXBinaryOperator_Shl || kind == CXBinaryOperator_Shr) {
        return fix_shift(rewriter, cursor, symbol, left, right);
    }
    return convert_both(rewriter, left, right, common);
}

#include "compiler/front/conversions.h"

#include "compiler/diagnostic.h"

#include <string.h>

struct walker {
    const struct outline *outline;
    const struct tokens *tokens;
    struct edits *edits;
    unsigned depth;
    bool too_deep;
};

/* An expression, and the shape that its text has after the edits so far. */
struct value {
    CXCursor cursor;
    enum shape shape;
};

struct span {
    unsigned start, end;
};

/* Text to put around an expression. */
struct wrapping {
    char before[128];
    char after[128];
};

static enum shape walk(struct walker *walker, CXCursor cursor);

static bool is_vector(enum shape shape)
{
    return shape > SHAPE_SCALAR;
}

static bool is_whole(enum shape shape)
{
    return shape == SHAPE_INT256 || shape == SHAPE_UINT256;
}

static enum shape common_shape(enum shape a, enum shape b)
{
    return a == SHAPE_OTHER || b == SHAPE_OTHER ? SHAPE_OTHER : MAX(a, b);
}

static enum shape declared_shape(CXCursor cursor)
{
    return outline_shape(clang_getCursorType(cursor));
}

/* ---- Text ---- */

/* The token of the vector subscript that follows an offset, or 0. */
static unsigned lane_after(const struct walker *walker, unsigned offset)
{
    unsigned index = token_from(walker->tokens, offset);
    return g_hash_table_contains(walker->outline->lanes, GUINT_TO_POINTER(index)) ? index : 0;
}

static unsigned end_in_tree(CXCursor cursor)
{
    return outline_offset(clang_getRangeEnd(clang_getCursorExtent(cursor)));
}

static struct span span_of(const struct walker *walker, CXCursor cursor)
{
    struct span span = {outline_offset(clang_getRangeStart(clang_getCursorExtent(cursor))),
                        end_in_tree(cursor)};
    unsigned lane = lane_after(walker, span.end);
    if (lane) {
        span.end = token_at(walker->tokens, token_skip(walker->tokens, lane) - 1)->end;
    }
    return span;
}

static void wrap(struct walker *walker, CXCursor cursor, const char *before, const char *after)
{
    struct span span = span_of(walker, cursor);
    if (span.start < span.end) {
        edits_wrap(walker->edits, span.start, span.end, before, after);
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

static enum shape convert(struct walker *walker, struct value value, enum shape to)
{
    if (value.shape != to && common_shape(value.shape, to) != SHAPE_OTHER) {
        struct wrapping wrapping = conversion(value.shape, to);
        wrap(walker, value.cursor, wrapping.before, wrapping.after);
    }
    return to;
}

/* ---- Operands ---- */

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData list)
{
    (void)parent;
    g_array_append_val((GArray *)list, cursor);
    return CXChildVisit_Continue;
}

static GArray *children_of(CXCursor cursor)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(cursor, collect, children);
    return children;
}

static CXCursor child(const GArray *children, unsigned index)
{
    return index < children->len ? g_array_index(children, CXCursor, index) : clang_getNullCursor();
}

/* libclang does not name implicit casts: they are the nodes that have no text of their own. */
static CXCursor without_implicit_casts(CXCursor cursor)
{
    while (cursor.kind == CXCursor_UnexposedExpr) {
        g_autoptr(GArray) children = children_of(cursor);
        if (children->len != 1 ||
            !clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(child(children, 0)))) {
            break;
        }
        cursor = child(children, 0);
    }
    return cursor;
}

/* Fixes an expression, but leaves its own conversion to the caller. */
static struct value operand(struct walker *walker, CXCursor cursor)
{
    cursor = without_implicit_casts(cursor);
    return (struct value){cursor, walk(walker, cursor)};
}

static void walk_as_scalar(struct walker *walker, CXCursor cursor)
{
    convert(walker, operand(walker, cursor), SHAPE_SCALAR);
}

/* ---- Operators ---- */

/* The binary operator that follows an operand. It is unknown to the libclang of LLVM 14. */
static struct span operator_after(const struct walker *walker, CXCursor left)
{
    const struct token *token =
        token_at(walker->tokens, token_from(walker->tokens, span_of(walker, left).end));
    const char *text = walker->tokens->text + token->start;
    if (token->kind != TOKEN_PUNCTUATION) {
        return (struct span){token->start, token->end};
    }
    unsigned bytes = strchr("<>&|", text[0]) && text[1] == text[0] ? 2 : 1;
    return (struct span){token->start, token->start + bytes + (text[bytes] == '=')};
}

static bool spelled(const struct walker *walker, struct span span, const char *spellings)
{
    g_autofree char *word =
        g_strdup_printf(" %.*s ", (int)(span.end - span.start), walker->tokens->text + span.start);
    return strstr(spellings, word) != NULL;
}

/* The machine takes the count modulo the width of a lane, where clang leaves a large count undefined. */
static void fix_count(struct walker *walker, struct value count, enum shape shifted)
{
    bool by_lane = is_vector(count.shape) && !is_whole(shifted);
    convert(walker, count, by_lane ? shifted : SHAPE_SCALAR);
    if (!is_whole(shifted)) {
        wrap(walker, count.cursor, by_lane ? "((" : "((int)(", ") & 31)");
    }
}

static char *whole_shift(const struct walker *walker, struct span symbol, enum shape shape)
{
    return g_strdup_printf("((%s)__swemu_%s((__swemu_uint256)(", vector_types[shape].name,
                           walker->tokens->text[symbol.start] == '<' ? "sllow" : "srlow");
}

static enum shape fix_shift(struct walker *walker, CXCursor cursor, struct span symbol, struct value left,
                            struct value right)
{
    if (!is_vector(left.shape)) {
        return convert(walker, right, SHAPE_SCALAR);
    }
    fix_count(walker, right, left.shape);
    if (is_whole(left.shape)) {
        g_autofree char *call = whole_shift(walker, symbol, left.shape);
        edits_replace(walker->edits, symbol.start, symbol.end, "),");
        wrap(walker, cursor, call, "))");
    }
    return left.shape;
}

/* Turns `left op= right` into `left = before left between right after`, and evaluates `left` once. */
static void expand_assignment(struct walker *walker, CXCursor cursor, struct span symbol, CXCursor left,
                              const char *const parts[3])
{
    struct span span = span_of(walker, left);
    unsigned first = token_from(walker->tokens, span.start);
    while (token_is(walker->tokens, first, "(") &&
           token_is(walker->tokens, token_skip(walker->tokens, first) - 1, ")") &&
           token_at(walker->tokens, token_skip(walker->tokens, first) - 1)->end == span.end) {
        span.end = token_at(walker->tokens, token_skip(walker->tokens, first) - 2)->end;
        first++;
    }
    /* A plain variable may be declared `register`, and then has no address. */
    bool named = token_at(walker->tokens, first)->end == span.end;
    g_autofree char *name = named ? token_spelling(walker->tokens, first) : g_strdup("*__swemu_left");
    g_autofree char *middle =
        g_strconcat(named ? "= " : "); *__swemu_left = ", parts[0], name, parts[1], "(", NULL);
    g_autofree char *after = g_strconcat(")", parts[2], named ? "" : "; })", NULL);
    edits_replace(walker->edits, symbol.start, symbol.end, middle);
    wrap(walker, cursor, named ? "" : "__extension__({ __auto_type __swemu_left = &(", after);
}

static enum shape fix_compound_assignment(struct walker *walker, CXCursor cursor, struct span symbol,
                                          struct value left, struct value right)
{
    bool shift = spelled(walker, symbol, " <<= >>= ");
    if (shift && is_vector(left.shape)) {
        fix_count(walker, right, left.shape);
        if (is_whole(left.shape)) {
            g_autofree char *call = whole_shift(walker, symbol, left.shape);
            expand_assignment(walker, cursor, symbol, left.cursor, (const char *[]){call, "), ", "))"});
        }
    } else if (is_vector(left.shape) && right.shape > left.shape) {
        /* The operation is that of the wider type, and only its result is narrowed. */
        struct wrapping widen = conversion(left.shape, right.shape);
        struct wrapping narrow = conversion(right.shape, left.shape);
        g_autofree char *before = g_strconcat(narrow.before, widen.before, NULL);
        g_autofree char *between = g_strdup_printf("%s %c ", widen.after, walker->tokens->text[symbol.start]);
        expand_assignment(walker, cursor, symbol, left.cursor,
                          (const char *[]){before, between, narrow.after});
    } else {
        convert(walker, right, left.shape);
    }
    return left.shape;
}

static enum shape convert_both(struct walker *walker, struct value left, struct value right, enum shape shape)
{
    convert(walker, left, shape);
    return convert(walker, right, shape);
}

static enum shape walk_binary(struct walker *walker, CXCursor cursor, const GArray *children)
{
    struct value left = operand(walker, child(children, 0));
    struct value right = operand(walker, child(children, 1));
    enum shape common = common_shape(left.shape, right.shape);
    if (!is_vector(left.shape) && !is_vector(right.shape)) {
        return MIN(declared_shape(cursor), SHAPE_SCALAR);
    }
    struct span symbol = operator_after(walker, left.cursor);
    if (spelled(walker, symbol, " , ")) {
        return right.shape;
    }
    if (spelled(walker, symbol, " = ")) {
        return convert(walker, right, left.shape);
    }
    if (spelled(walker, symbol, " == != < > <= >= && || and or not_eq ") ||
        clang_getCanonicalType(clang_getCursorType(cursor)).kind == CXType_Pointer) {
        return convert_both(walker, left, right, SHAPE_SCALAR);
    }
    if (common == SHAPE_OTHER) {
        return SHAPE_OTHER;
    }
    if (cursor.kind == CXCursor_CompoundAssignOperator) {
        return fix_compound_assignment(walker, cursor, symbol, left, right);
    }
    if (spelled(walker, symbol, " << >> ")) {
        return fix_shift(walker, cursor, symbol, left, right);
    }
    return convert_both(walker, left, right, common);
}

static enum shape walk_unary(struct walker *walker, CXCursor cursor, const GArray *children)
{
    struct value value = operand(walker, child(children, 0));
    enum shape declared = declared_shape(cursor);
    if (!is_vector(value.shape) && !is_vector(declared)) {
        return declared;
    }
    char symbol = walker->tokens->text[span_of(walker, cursor).start];
    if (symbol == '!') {
        return convert(walker, value, SHAPE_SCALAR);
    }
    return symbol == '*' || symbol == '&' ? declared : value.shape;
}

static enum shape walk_conditional(struct walker *walker, CXCursor cursor, const GArray *children)
{
    walk_as_scalar(walker, child(children, 0));
    struct value yes = operand(walker, child(children, 1));
    struct value no = operand(walker, child(children, 2));
    enum shape common = convert_both(walker, yes, no, common_shape(yes.shape, no.shape));
    return common == SHAPE_OTHER ? declared_shape(cursor) : common;
}

/* ---- Other nodes ---- */

/* Returns the shape of the last child. */
static enum shape walk_children(struct walker *walker, const GArray *children, unsigned count)
{
    enum shape shape = SHAPE_OTHER;
    for (unsigned i = 0; i < MIN(count, children->len); i++) {
        shape = walk(walker, child(children, i));
    }
    return shape;
}

static enum shape walk_cast(struct walker *walker, CXCursor cursor, const GArray *children)
{
    walk_children(walker, children, children->len - 1);
    return convert(walker, operand(walker, child(children, children->len - 1)), declared_shape(cursor));
}

static void add_inner_braces(struct walker *walker, const GArray *children, unsigned lanes)
{
    for (unsigned first = 0; first < children->len; first += lanes) {
        unsigned end = MIN(first + lanes, children->len);
        for (unsigned i = first; i < end; i++) {
            walk_as_scalar(walker, child(children, i));
        }
        edits_wrap(walker->edits, span_of(walker, child(children, first)).start,
                   span_of(walker, child(children, end - 1)).end, "{", "}");
    }
}

/* A list for one vector gives its lanes. In a list for an aggregate a scalar gives a whole vector, unless
 * there are more scalars than vectors, which shows that the inner braces were left out. */
static void walk_list(struct walker *walker, CXCursor cursor, const GArray *children)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    enum shape shape = outline_shape(type);
    enum shape element = outline_shape(clang_getArrayElementType(type));
    if (is_vector(shape)) {
        for (unsigned i = 0; i < children->len; i++) {
            struct value value = operand(walker, child(children, i));
            convert(walker, value, children->len == 1 && is_vector(value.shape) ? shape : SHAPE_SCALAR);
        }
    } else if (is_vector(element) && children->len > clang_getArraySize(type) &&
               declared_shape(without_implicit_casts(child(children, 0))) == SHAPE_SCALAR) {
        add_inner_braces(walker, children, element <= SHAPE_UINTV8 ? 8 : 4);
    } else {
        walk_children(walker, children, children->len);
    }
}

/* The machine passes a vector in one register, so printf finds lane 0. clang's own builtins take a vector or
 * give one only when the program means them to. */
static enum shape walk_call(struct walker *walker, CXCursor cursor, const GArray *children)
{
    CXString spelling = clang_getCursorSpelling(cursor);
    bool prints = g_str_has_suffix(clang_getCString(spelling), "printf");
    bool builtin = g_str_has_prefix(clang_getCString(spelling), "__builtin_");
    clang_disposeString(spelling);
    for (unsigned i = 0; i < children->len; i++) {
        if (prints) {
            walk_as_scalar(walker, child(children, i));
        } else if (builtin && is_vector(declared_shape(child(children, i)))) {
            operand(walker, child(children, i));
        } else {
            walk(walker, child(children, i));
        }
    }
    return builtin ? MIN(declared_shape(cursor), SHAPE_SCALAR) : declared_shape(cursor);
}

/* Whether a child that is a vector stands where C wants a condition or an index. */
static bool wants_scalar(const struct walker *walker, CXCursor parent, CXCursor cursor)
{
    struct span span = span_of(walker, cursor);
    unsigned before = token_from(walker->tokens, span.start) - 1;
    unsigned after = token_from(walker->tokens, span.end);
    switch (parent.kind) {
    case CXCursor_ForStmt:
        return token_is(walker->tokens, before, ";") && token_is(walker->tokens, after, ";");
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
    case CXCursor_SwitchStmt:
        return token_is(walker->tokens, after, ")");
    default:
        return parent.kind == CXCursor_ArraySubscriptExpr;
    }
}

static enum shape walk_node(struct walker *walker, CXCursor cursor, const GArray *children)
{
    switch (cursor.kind) {
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return walk_binary(walker, cursor, children);
    case CXCursor_UnaryOperator:
        return walk_unary(walker, cursor, children);
    case CXCursor_ConditionalOperator:
        return walk_conditional(walker, cursor, children);
    case CXCursor_CStyleCastExpr:
        return walk_cast(walker, cursor, children);
    case CXCursor_CallExpr:
        return walk_call(walker, cursor, children);
    case CXCursor_ParenExpr:
    case CXCursor_CompoundStmt:
    case CXCursor_StmtExpr:
        return walk_children(walker, children, children->len);
    case CXCursor_InitListExpr:
        walk_list(walker, cursor, children);
        return declared_shape(cursor);
    default:
        break;
    }
    CXCursor inner = without_implicit_casts(cursor);
    if (!clang_equalCursors(inner, cursor)) {
        return convert(walker, operand(walker, inner), declared_shape(cursor));
    }
    for (unsigned i = 0; i < children->len; i++) {
        struct value value = {child(children, i), walk(walker, child(children, i))};
        if (is_vector(value.shape) && wants_scalar(walker, cursor, value.cursor)) {
            convert(walker, value, SHAPE_SCALAR);
        }
    }
    return clang_isExpression(cursor.kind) ? declared_shape(cursor) : SHAPE_OTHER;
}

static bool is_postfix(CXCursor cursor)
{
    return cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
           cursor.kind == CXCursor_ArraySubscriptExpr || cursor.kind == CXCursor_CallExpr ||
           cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_StmtExpr ||
           cursor.kind == CXCursor_CompoundLiteralExpr;
}

static unsigned token_of(const struct walker *walker, CXCursor cursor)
{
    return token_from(walker->tokens, outline_offset(clang_getCursorLocation(cursor)));
}

/* Fixes a node and all below it, and returns its shape. */
static enum shape walk(struct walker *walker, CXCursor cursor)
{
    if (walker->too_deep || clang_Cursor_isNull(cursor) ||
        (clang_isDeclaration(cursor.kind) && !outline_is_users(walker->outline, token_of(walker, cursor)))) {
        return SHAPE_OTHER;
    }
    if (walker->depth == CONVERSIONS_DEEPEST) {
        const struct token *token = token_at(walker->tokens, token_of(walker, cursor));
        diagnose_error(token->file, token->line,
                       "operators and statements nest more than %d deep here; split them up",
                       CONVERSIONS_DEEPEST);
        walker->too_deep = true;
        return SHAPE_OTHER;
    }
    g_autoptr(GArray) children = children_of(cursor);
    walker->depth++;
    enum shape shape = walk_node(walker, cursor, children);
    walker->depth--;
    bool subscripted = is_vector(shape) && is_postfix(cursor) && lane_after(walker, end_in_tree(cursor));
    return subscripted ? SHAPE_SCALAR : shape;
}

bool fix_conversions(const struct outline *outline, struct edits *edits)
{
    struct walker walker = {.outline = outline, .tokens = outline->tokens, .edits = edits};
    g_autoptr(GArray) declarations = children_of(clang_getTranslationUnitCursor(outline->tree));
    walk_children(&walker, declarations, declarations->len);
    return !walker.too_deep;
}

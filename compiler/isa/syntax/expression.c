/* Expressions, with the operators and the precedence of the GNU assembler. */
#include "compiler/isa/syntax/syntax.h"

#include <errno.h>
#include <string.h>

/* The longer of two operators that start alike comes first. */
static const struct binary {
    const char *text;
    char code;
    int precedence;
} binaries[] = {
    {"||", 'o', 1}, {"&&", 'a', 2}, {"<<", 'l', 6}, {">>", 'r', 6}, {"==", '=', 3},
    {"!=", 'n', 3}, {"<>", 'n', 3}, {"<=", '[', 3}, {">=", ']', 3}, {"<", '<', 3},
    {">", '>', 3},  {"+", '+', 4},  {"-", '-', 4},  {"|", '|', 5},  {"&", '&', 5},
    {"^", '^', 5},  {"*", '*', 6},  {"/", '/', 6},  {"%", '%', 6},
};

static bool is_number(const struct expression *value)
{
    return !value->plus && !value->minus;
}

static bool refuse_label(struct listing *listing, const struct expression *value)
{
    const struct label *label = value->plus ? value->plus : value->minus;
    return listing_fail(listing, "'%s' is %s, and a number is needed here", label->name,
                        label->kind == LABEL_UNDEFINED ? "not defined yet" : "an address");
}

static struct expression negate(struct expression value)
{
    return (struct expression){value.minus, value.plus, (int64_t)(0 - (uint64_t)value.number)};
}

static void fold_difference(struct expression *value)
{
    const struct label *plus = value->plus;
    const struct label *minus = value->minus;
    if (plus && minus && plus->section && plus->section == minus->section) {
        uint64_t unit = plus->kind == LABEL_CODE ? 4 : 1;
        uint64_t distance = (plus->position - minus->position) * unit;
        *value = (struct expression){.number = (int64_t)((uint64_t)value->number + distance)};
    }
}

static bool add(struct listing *listing, struct expression *sum, struct expression term)
{
    if ((sum->plus && term.plus) || (sum->minus && term.minus)) {
        return refuse_label(listing, &term);
    }
    sum->plus = sum->plus ? sum->plus : term.plus;
    sum->minus = sum->minus ? sum->minus : term.minus;
    sum->number = (int64_t)((uint64_t)sum->number + (uint64_t)term.number);
    fold_difference(sum);
    return true;
}

/* A comparison that holds is -1, and a logical operation that holds is 1. */
static int64_t calculate(char code, int64_t a, int64_t b)
{
    switch (code) {
    case '*':
        return (int64_t)((uint64_t)a * (uint64_t)b);
    case '/':
        return b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
    case '%':
        return b == -1 ? 0 : a % b;
    case 'l':
        return (uint64_t)b > 63 ? 0 : (int64_t)((uint64_t)a << b);
    case 'r':
        return (uint64_t)b > 63 ? 0 : (int64_t)((uint64_t)a >> b);
    case '|':
        return a | b;
    case '&':
        return a & b;
    case '^':
        return a ^ b;
    case '=':
        return -(a == b);
    case 'n':
        return -(a != b);
    case '<':
        return -(a < b);
    case '>':
        return -(a > b);
    case '[':
        return -(a <= b);
    case ']':
        return -(a >= b);
    case 'a':
        return a && b;
    default:
        return a || b;
    }
}

static bool apply(struct listing *listing, char code, struct expression *left, struct expression right)
{
    if (code == '+' || code == '-') {
        return add(listing, left, code == '+' ? right : negate(right));
    }
    if (!is_number(left) || !is_number(&right)) {
        return refuse_label(listing, is_number(left) ? &right : left);
    }
    if ((code == '/' || code == '%') && right.number == 0) {
        return listing_fail(listing, "division by zero");
    }
    left->number = calculate(code, left->number, right.number);
    return true;
}

static bool read_number(struct listing *listing, const char **cursor, struct expression *value)
{
    const char *start = *cursor;
    size_t digits = strspn(start, "0123456789");
    if ((start[digits] == 'b' || start[digits] == 'f') && !g_ascii_isalnum(start[digits + 1])) {
        value->plus =
            listing_numbered_label(listing, g_ascii_strtoull(start, NULL, 10), start[digits] == 'f');
        *cursor += digits + 1;
        return true;
    }
    bool binary = start[0] == '0' && g_ascii_tolower(start[1]) == 'b';
    char *end = NULL;
    errno = 0;
    value->number = (int64_t)g_ascii_strtoull(start + (binary ? 2 : 0), &end, binary ? 2 : 0);
    *cursor = end + strspn(end, "uUlL");
    if (errno == ERANGE) {
        return listing_fail(listing, "this number does not fit in 64 bits");
    }
    return true;
}

static bool read_label(struct listing *listing, const char *name, struct expression *value)
{
    if (g_str_equal(name, ".")) {
        g_autofree char *unique = g_strdup_printf(".:%u", listing->labels->len);
        value->plus = listing_label(listing, unique);
        value->plus->name = ".";
        return listing_define(listing, value->plus);
    }
    if (name[0] == '$' && g_ascii_isdigit(name[name[1] == 'f' ? 2 : 1])) {
        bool of_master = name[1] == 'f' && listing->side == SIDE_SLAVE;
        return listing_fail(listing, "'%s' is not a register that can stand here%s", name,
                            of_master ? ": only the master has $f registers" : "");
    }
    struct label *label = listing_label(listing, name);
    if (label->kind == LABEL_EQUATE) {
        *value = label->value;
    } else {
        value->plus = label;
    }
    return true;
}

static bool read_binary(struct listing *listing, const char **cursor, struct expression *value,
                        int precedence, int depth);

static bool read_primary(struct listing *listing, const char **cursor, struct expression *value, int depth)
{
    *value = (struct expression){0};
    if (depth > LIMIT_NESTING) {
        return listing_fail(listing, "this expression is nested more than %d deep", LIMIT_NESTING);
    }
    if (syntax_at_end(cursor)) {
        return listing_fail(listing, "expected an operand");
    }
    if (syntax_accept(cursor, "(")) {
        return read_binary(listing, cursor, value, 0, depth + 1) &&
               (syntax_accept(cursor, ")") || listing_fail(listing, "expected ')'"));
    }
    char first = **cursor;
    if (strchr("+-~!", first)) {
        ++*cursor;
        struct expression operand;
        value->number = first == '~' ? -1 : 0;
        char code = first == '~' ? '^' : first == '!' ? '=' : first;
        if (!read_primary(listing, cursor, &operand, depth + 1) || !apply(listing, code, value, operand)) {
            return false;
        }
        value->number = first == '!' ? -value->number : value->number;
        return true;
    }
    if (first == '\'' && (*cursor)[1]) {
        value->number = (unsigned char)(*cursor)[1];
        *cursor += (*cursor)[2] == '\'' ? 3 : 2;
        return true;
    }
    if (g_ascii_isdigit(first)) {
        return read_number(listing, cursor, value);
    }
    g_autofree char *name = syntax_name(cursor);
    return name ? read_label(listing, name, value) : syntax_expect_end(listing, cursor);
}

static bool read_binary(struct listing *listing, const char **cursor, struct expression *value,
                        int precedence, int depth)
{
    if (!read_primary(listing, cursor, value, depth)) {
        return false;
    }
    for (;;) {
        const char *after = *cursor;
        const struct binary *found = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(binaries) && !found; i++) {
            found = syntax_accept(&after, binaries[i].text) ? &binaries[i] : NULL;
        }
        if (!found || found->precedence <= precedence) {
            return true;
        }
        *cursor = after;
        struct expression right;
        if (!read_binary(listing, cursor, &right, found->precedence, depth) ||
            !apply(listing, found->code, value, right)) {
            return false;
        }
    }
}

bool expression_read(struct listing *listing, const char **cursor, struct expression *value)
{
    return read_binary(listing, cursor, value, 0, 0);
}

/* Replaces equates by their values, and a difference within one section by a number. */
static bool resolve(struct listing *listing, struct expression *value)
{
    for (int steps = 0; steps < LIMIT_NESTING; steps++) {
        struct expression term;
        if (value->plus && value->plus->kind == LABEL_EQUATE) {
            term = value->plus->value;
            value->plus = NULL;
        } else if (value->minus && value->minus->kind == LABEL_EQUATE) {
            term = negate(value->minus->value);
            value->minus = NULL;
        } else {
            fold_difference(value);
            return true;
        }
        fold_difference(&term);
        if (!add(listing, value, term)) {
            return false;
        }
    }
    return listing_fail(listing, "a symbol here is defined by itself, or through more than %d others",
                        LIMIT_NESTING);
}

bool expression_read_number(struct listing *listing, const char **cursor, int64_t *number)
{
    struct expression value;
    if (!expression_read(listing, cursor, &value) || !resolve(listing, &value)) {
        return false;
    }
    *number = value.number;
    return is_number(&value) || refuse_label(listing, &value);
}

bool expression_resolve_address(struct listing *listing, struct expression *value, bool taken)
{
    if (!resolve(listing, value)) {
        return false;
    }
    struct label *label = value->plus;
    if (value->minus) {
        return listing_fail(listing, "cannot subtract the address of '%s' here", value->minus->name);
    }
    if (!label) {
        return true;
    }
    bool local = g_ascii_isdigit(label->name[0]) || label->name[0] == '.' || label->name[0] == '$';
    if (label->kind == LABEL_UNDEFINED && local) {
        return listing_fail(listing, "label '%s' is not defined", label->name);
    }
    if (label->kind == LABEL_REGISTER) {
        return listing_fail(listing, "'%s' is used before it is defined as a register", label->name);
    }
    if (label->kind == LABEL_CODE && value->number != 0) {
        return listing_fail(listing, "an offset from the code label '%s' is not supported", label->name);
    }
    if (label->kind == LABEL_DATA && label->section->kind == SECTION_DISCARDED) {
        return listing_fail(listing, "'%s' is in section %s, which swemu drops", label->name,
                            label->section->name);
    }
    label->address_taken |= taken;
    return true;
}

/* Directives: sections, symbols and data. */
#include "compiler/isa/syntax/syntax.h"

#include <string.h>

enum {
    MAX_ALIGNMENT_POWER = 16
};

static const int64_t max_reserved_bytes = INT64_C(1) << 35; /* all of a node's memory */

/* By how a section's name begins. The first match wins. */
static const struct {
    const char *prefix;
    enum section_kind kind;
} section_kinds[] = {
    {".text", SECTION_CODE},       {".tdata_local", SECTION_LDM},   {".tdata_kernel", SECTION_LDM},
    {".tdata", SECTION_PRIVATE},   {".tbss", SECTION_PRIVATE},      {".data", SECTION_DATA},
    {".sdata", SECTION_DATA},      {".bss", SECTION_DATA},          {".sbss", SECTION_DATA},
    {".rodata", SECTION_CONSTANT}, {".srdata", SECTION_CONSTANT},   {".rdata", SECTION_CONSTANT},
    {".lit", SECTION_CONSTANT},    {".debug_", SECTION_DISCARDED},  {".eh_frame", SECTION_DISCARDED},
    {".note", SECTION_DISCARDED},  {".comment", SECTION_DISCARDED},
};

static bool skip(struct listing *listing, const char **cursor, int parameter)
{
    (void)listing;
    (void)parameter;
    *cursor += strlen(*cursor);
    return true;
}

static struct label *read_symbol(struct listing *listing, const char **cursor)
{
    g_autofree char *name = syntax_name(cursor);
    if (!name) {
        listing_fail(listing, "expected the name of a symbol");
        return NULL;
    }
    return listing_label(listing, name);
}

static bool read_comma(struct listing *listing, const char **cursor)
{
    return syntax_accept(cursor, ",") || listing_fail(listing, "expected ','");
}

/* ---- Sections ---- */

static bool enter_section(struct listing *listing, const char *name, const char *flags)
{
    const struct label *known = g_hash_table_lookup(listing->names, name);
    enum section_kind kind = strchr(flags, 'x')   ? SECTION_CODE
                             : strchr(flags, 'w') ? SECTION_DATA
                                                  : SECTION_CONSTANT;
    size_t row = 0;
    while (row < G_N_ELEMENTS(section_kinds) && !g_str_has_prefix(name, section_kinds[row].prefix)) {
        row++;
    }
    bool special = g_str_has_prefix(name, ".init") || g_str_has_prefix(name, ".fini") ||
                   g_str_has_suffix(name, "tors") || strchr(flags, 'T');
    if (row < G_N_ELEMENTS(section_kinds)) {
        kind = section_kinds[row].kind;
    } else if (special || (!strchr(flags, 'a') && !(known && known->section))) {
        return listing_fail(listing, "section '%s' is not supported", name);
    }
    listing->section = listing_section(listing, name, kind);
    return true;
}

static bool section(struct listing *listing, const char **cursor, int parameter)
{
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) flags = g_string_new(NULL);
    if (!syntax_at_end(cursor) && **cursor != '"') {
        g_string_append_len(name, *cursor, (gssize)strcspn(*cursor, ", \t\r"));
        *cursor += name->len;
    } else if (!syntax_string(listing, cursor, name)) {
        return false;
    }
    if (syntax_accept(cursor, ",") && !syntax_string(listing, cursor, flags)) {
        return false;
    }
    return enter_section(listing, name->str, flags->str) && skip(listing, cursor, parameter);
}

/* ---- Data ---- */

static bool holds_data(struct listing *listing)
{
    return listing->section->kind != SECTION_CODE ||
           listing_fail(listing, "data in the code section %s is not supported: put it in .rodata",
                        listing->section->name);
}

static bool append(struct listing *listing, const void *data, size_t bytes)
{
    static const uint8_t zeros[4096];
    struct section *current = listing->section;
    if (!holds_data(listing)) {
        return false;
    }
    if (current->bytes + bytes > LIMIT_SECTION_BYTES) {
        return listing_fail(listing, "a section with contents can hold at most %d MB",
                            LIMIT_SECTION_BYTES >> 20);
    }
    while (current->contents->len < current->bytes) {
        g_byte_array_append(current->contents, zeros,
                            MIN(sizeof zeros, current->bytes - current->contents->len));
    }
    g_byte_array_append(current->contents, data, bytes);
    current->bytes += bytes;
    return true;
}

static bool reserve(struct listing *listing, int64_t bytes, int64_t fill)
{
    if (bytes < 0 || bytes > max_reserved_bytes - (int64_t)listing->section->bytes) {
        return listing_fail(listing, "cannot reserve %" G_GINT64_FORMAT " bytes", bytes);
    }
    if (fill && bytes > LIMIT_SECTION_BYTES) {
        return listing_fail(listing, "a fill can be at most %d MB", LIMIT_SECTION_BYTES >> 20);
    }
    if (fill && bytes) {
        g_autoptr(GByteArray) filled = g_byte_array_set_size(g_byte_array_new(), bytes);
        return append(listing, memset(filled->data, (int)fill, bytes), bytes);
    }
    listing->section->bytes += bytes;
    return holds_data(listing);
}

static bool align_to(struct listing *listing, int64_t bytes, int64_t fill)
{
    struct section *current = listing->section;
    if (bytes < 1 || bytes > 1 << MAX_ALIGNMENT_POWER || (bytes & (bytes - 1))) {
        return listing_fail(listing, "an alignment must be a power of two, of at most %d bytes",
                            1 << MAX_ALIGNMENT_POWER);
    }
    current->alignment = MAX(current->alignment, bytes);
    return current->kind == SECTION_CODE || reserve(listing, -(int64_t)current->bytes & (bytes - 1), fill);
}

enum {
    SPACE_BYTES,
    SPACE_UP_TO,
    SPACE_ALIGN_POWER,
    SPACE_ALIGN_BYTES
};

static bool space(struct listing *listing, const char **cursor, int how)
{
    int64_t amount = 0;
    int64_t fill = 0;
    if (!expression_read_number(listing, cursor, &amount)) {
        return false;
    }
    if (how >= SPACE_ALIGN_POWER && listing->section->kind == SECTION_CODE) {
        skip(listing, cursor, 0);
    }
    if (syntax_accept(cursor, ",") && !expression_read_number(listing, cursor, &fill)) {
        return false;
    }
    switch (how) {
    case SPACE_BYTES:
        return reserve(listing, amount, fill);
    case SPACE_UP_TO:
        return amount < (int64_t)listing->section->bytes
                   ? listing_fail(listing, "'.org' cannot move backwards")
                   : reserve(listing, amount - (int64_t)listing->section->bytes, fill);
    case SPACE_ALIGN_POWER:
        return align_to(listing, (uint64_t)amount > MAX_ALIGNMENT_POWER ? 0 : 1 << amount, fill);
    default:
        return align_to(listing, amount, fill);
    }
}

static bool integers(struct listing *listing, const char **cursor, int bytes)
{
    do {
        struct fixup fixup = {.offset = listing->section->bytes, .bytes = bytes, .origin = listing->origin};
        uint64_t zero = 0;
        if (!expression_read(listing, cursor, &fixup.value) || !append(listing, &zero, bytes)) {
            return false;
        }
        g_array_append_val(listing->section->fixups, fixup);
    } while (syntax_accept(cursor, ","));
    return true;
}

static bool floats(struct listing *listing, const char **cursor, int bytes)
{
    do {
        char *end = NULL;
        double wide = g_ascii_strtod(*cursor, &end);
        float narrow = (float)wide;
        if (end == *cursor) {
            return listing_fail(listing, "expected a floating-point number");
        }
        *cursor = end;
        if (!append(listing, bytes == sizeof wide ? (void *)&wide : (void *)&narrow, bytes)) {
            return false;
        }
    } while (syntax_accept(cursor, ","));
    return true;
}

static bool strings(struct listing *listing, const char **cursor, int terminators)
{
    do {
        g_autoptr(GString) string = g_string_new(NULL);
        if (!syntax_string(listing, cursor, string) ||
            !append(listing, string->str, string->len + terminators)) {
            return false;
        }
    } while (syntax_accept(cursor, ","));
    return true;
}

/* ---- Symbols ---- */

enum {
    MARK_NOTHING,
    MARK_GLOBAL,
    MARK_WEAK
};

static bool mark(struct listing *listing, const char **cursor, int how)
{
    do {
        struct label *label = read_symbol(listing, cursor);
        if (!label) {
            return false;
        }
        label->global |= how != MARK_NOTHING;
        label->weak |= how == MARK_WEAK;
    } while (syntax_accept(cursor, ","));
    return true;
}

static bool type(struct listing *listing, const char **cursor, int is_entry)
{
    struct label *label = read_symbol(listing, cursor);
    if (!label) {
        return false;
    }
    label->function |= is_entry || strstr(*cursor, "function");
    return skip(listing, cursor, 0);
}

static bool end(struct listing *listing, const char **cursor, int parameter)
{
    if (listing->whole_file) {
        listing_end_code(listing);
    }
    return skip(listing, cursor, parameter);
}

/* Each such variable gets a section to itself, so that the linker can merge it with others of its name. */
static bool common(struct listing *listing, const char **cursor, int global)
{
    struct label *label = read_symbol(listing, cursor);
    int64_t bytes = 0;
    int64_t alignment = 8;
    if (!label || !read_comma(listing, cursor) || !expression_read_number(listing, cursor, &bytes) ||
        (syntax_accept(cursor, ",") && !expression_read_number(listing, cursor, &alignment))) {
        return false;
    }
    struct section *current = listing->section;
    g_autofree char *name = g_strconcat(".bss:", label->name, NULL);
    listing->section = listing_section(listing, name, SECTION_DATA);
    label->global |= global;
    label->common = global;
    bool done =
        listing_define(listing, label) && align_to(listing, alignment, 0) && reserve(listing, bytes, 0);
    listing->section = current;
    return done;
}

bool directive_equate(struct listing *listing, const char *name, const char *value)
{
    struct label *label = listing_label(listing, name);
    if (g_str_equal(name, ".")) {
        return listing_fail(listing, "assigning to '.' is not supported: use '.org' or '.skip'");
    }
    if (label->kind == LABEL_CODE || label->kind == LABEL_DATA) {
        return listing_define(listing, label);
    }
    int number = syntax_register(listing, &value);
    struct expression expression = {0};
    if (number < 0 && !expression_read(listing, &value, &expression)) {
        return false;
    }
    label->kind = number < 0 ? LABEL_EQUATE : LABEL_REGISTER;
    label->position = number < 0 ? 0 : number;
    label->value = expression;
    label->origin = listing->origin;
    return syntax_expect_end(listing, &value);
}

static bool set(struct listing *listing, const char **cursor, int parameter)
{
    /* These control what the vendor's assembler may do to the code, and never what the code means. */
    static const char *const options[] = {"at",   "noat",   "reorder",  "noreorder",  "macro", "nomacro",
                                          "move", "nomove", "volatile", "novolatile", NULL};
    g_autofree char *name = syntax_name(cursor);
    if (name && syntax_accept(cursor, ",")) {
        return directive_equate(listing, name, *cursor) && skip(listing, cursor, parameter);
    }
    return (name && g_strv_contains(options, name)) ||
           listing_fail(listing, "unknown option '%s' of '.set'", name ? name : "");
}

static bool error(struct listing *listing, const char **cursor, int parameter)
{
    (void)parameter;
    g_autoptr(GString) message = g_string_new(NULL);
    return syntax_string(listing, cursor, message) && listing_fail(listing, "%s", message->str);
}

/* clang-format off */
static const struct {
    const char *name;
    bool (*read)(struct listing *listing, const char **cursor, int parameter);
    int parameter;
    bool in_statements; /* whether inline assembly may use it too */
} directives[] = {
    {".section", section, 0, false},
    {".align", space, SPACE_ALIGN_POWER, true}, {".p2align", space, SPACE_ALIGN_POWER, true},
    {".balign", space, SPACE_ALIGN_BYTES, true}, {".org", space, SPACE_UP_TO, false},
    {".skip", space, SPACE_BYTES, false}, {".space", space, SPACE_BYTES, false}, {".zero", space, SPACE_BYTES, false},
    {".byte", integers, 1, false}, {".word", integers, 2, false}, {".short", integers, 2, false},
    {".2byte", integers, 2, false}, {".long", integers, 4, false}, {".int", integers, 4, false},
    {".4byte", integers, 4, false}, {".gprel32", integers, 4, false},
    {".quad", integers, 8, false}, {".8byte", integers, 8, false},
    {".float", floats, 4, false}, {".single", floats, 4, false}, {".s_floating", floats, 4, false},
    {".double", floats, 8, false}, {".t_floating", floats, 8, false},
    {".ascii", strings, 0, false}, {".asciz", strings, 1, false}, {".string", strings, 1, false},
    {".globl", mark, MARK_GLOBAL, true}, {".global", mark, MARK_GLOBAL, true}, {".weak", mark, MARK_WEAK, true},
    {".extern", mark, MARK_NOTHING, true}, {".hidden", mark, MARK_NOTHING, true},
    {".protected", mark, MARK_NOTHING, true},
    {".comm", common, true, false}, {".lcomm", common, false, false},
    {".type", type, false, true}, {".ent", type, true, false}, {".end", end, 0, false},
    {".set", set, 0, true}, {".equ", set, 0, true}, {".error", error, 0, true},
    /* Descriptions for debuggers and unwinders. The host's code gets its own. */
    {".arch", skip, 0, true}, {".file", skip, 0, true}, {".loc", skip, 0, true}, {".ident", skip, 0, true},
    {".size", skip, 0, true}, {".frame", skip, 0, true}, {".mask", skip, 0, true}, {".fmask", skip, 0, true},
    {".prologue", skip, 0, true}, {".eflag", skip, 0, true}, {".usepv", skip, 0, true},
};
/* clang-format on */

bool directive_read(struct listing *listing, const char *name, const char *operands)
{
    static const char *const short_sections[] = {".text",  ".text1", ".data",   ".bss",
                                                 ".sdata", ".rdata", ".rodata", NULL};
    bool describes = g_str_has_prefix(name, ".cfi_");
    bool encodes = g_str_has_suffix(name, "leb128") && listing->section->kind == SECTION_DISCARDED;
    if (describes || encodes) {
        return true;
    }
    if (listing->whole_file && g_strv_contains(short_sections, name)) {
        return enter_section(listing, name, "") && syntax_expect_end(listing, &operands);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
        if (!g_str_equal(name, directives[i].name)) {
            continue;
        }
        if (!listing->whole_file && !directives[i].in_statements) {
            return listing_fail(listing, "'%s' is supported in assembly files, but not in an asm statement",
                                name);
        }
        return directives[i].read(listing, &operands, directives[i].parameter) &&
               syntax_expect_end(listing, &operands);
    }
    return listing_fail(listing, "unknown directive '%.60s'", name);
}

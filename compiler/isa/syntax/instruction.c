/* Reads one instruction, and sorts its operands by the roles that its row of the table gives them. */
#include "compiler/isa/instructions/opcode.h"
#include "compiler/isa/syntax/syntax.h"

#include <string.h>

enum {
    MAX_OPERANDS = MAX_SOURCES + 1
};

static const struct {
    const char *name;
    enum relocation relocation;
    bool per_core;
} relocations[] = {
    {"gpdisp", RELOCATION_GP, false},
    {"literal", RELOCATION_LITERAL, false},
    {"gprel", RELOCATION_LOW, false},
    {"gprelhigh", RELOCATION_HIGH, false},
    {"gprellow", RELOCATION_LOW, false},
    {"tprel", RELOCATION_LOW, true},
    {"tprelhi", RELOCATION_HIGH, true},
    {"tprello", RELOCATION_LOW, true},
    {"gottprel", RELOCATION_LITERAL, true},
    {"samegp", RELOCATION_NONE, false},
    {"lituse_base", RELOCATION_NONE, false},
    {"lituse_addr", RELOCATION_NONE, false},
    {"lituse_bytoff", RELOCATION_NONE, false},
    {"lituse_jsr", RELOCATION_NONE, false},
    {"lituse_jsrdirect", RELOCATION_NONE, false},
};

/* Accepts "($n)". */
static bool read_base(struct listing *listing, const char **cursor, struct operand *operand)
{
    const char *after = *cursor;
    int base = syntax_accept(&after, "(") ? syntax_register(listing, &after) : -1;
    if (base < 0 || !syntax_accept(&after, ")")) {
        return false;
    }
    operand->kind = OPERAND_MEMORY;
    operand->number = base;
    *cursor = after;
    return true;
}

static bool read_operand(struct listing *listing, const char **cursor, struct operand *operand)
{
    *operand = (struct operand){.kind = OPERAND_REGISTER, .number = syntax_register(listing, cursor)};
    if (operand->number >= 0 || read_base(listing, cursor, operand)) {
        return true;
    }
    operand->kind = OPERAND_VALUE;
    operand->number = REGISTER_ZERO;
    if (!expression_read(listing, cursor, &operand->value)) {
        return false;
    }
    read_base(listing, cursor, operand);
    return true;
}

static bool fits(char role, enum operand_kind kind)
{
    switch (role) {
    case 'd':
        return kind == OPERAND_REGISTER;
    case 's':
        return kind == OPERAND_REGISTER || kind == OPERAND_VALUE;
    case 'm':
        return kind == OPERAND_MEMORY || kind == OPERAND_VALUE;
    case 'j':
        return kind == OPERAND_MEMORY || kind == OPERAND_REGISTER;
    default:
        return kind == OPERAND_VALUE;
    }
}

static bool match(const char *form, const struct operand *operands, size_t count,
                  struct instruction *instruction)
{
    if (strlen(form) != count) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!fits(form[i], operands[i].kind)) {
            return false;
        }
    }
    struct operand *source = instruction->sources;
    for (size_t i = 0; i < count; i++) {
        if (form[i] == 'd') {
            instruction->destination = operands[i].number;
        } else if (strchr("mjl", form[i])) {
            instruction->address = operands[i];
        } else {
            *source++ = operands[i];
        }
    }
    return true;
}

static bool refuse_operands(struct listing *listing, const char *mnemonic, const char *form)
{
    static const char roles[] = "dsnmjl";
    static const char *const names[] = {"destination",  "source",     "number",
                                        "offset(base)", "(register)", "label"};
    g_autoptr(GString) usage = g_string_new(mnemonic);
    for (const char *role = form; *role; role++) {
        g_string_append_printf(usage, "%s%s", role == form ? " " : ", ", names[strchr(roles, *role) - roles]);
    }
    return listing_fail(listing, "wrong operands for '%s', which is written '%s'", mnemonic, usage->str);
}

static bool read_relocation(struct listing *listing, const char **cursor, struct instruction *instruction)
{
    g_autofree char *name = syntax_name(cursor);
    int64_t sequence = 0;
    if (syntax_accept(cursor, "!") && !expression_read_number(listing, cursor, &sequence)) {
        return false;
    }
    for (size_t i = 0; name && i < G_N_ELEMENTS(relocations); i++) {
        if (!g_str_equal(name, relocations[i].name)) {
            continue;
        }
        struct label *label = instruction->address.value.plus;
        instruction->relocation = relocations[i].relocation;
        if (label && relocations[i].per_core) {
            label->per_core = true;
        }
        bool applies = instruction->relocation == RELOCATION_NONE ||
                       (instruction->address.kind != OPERAND_NONE && instruction->opcode->flow == FLOW_NEXT);
        if (instruction->relocation == RELOCATION_LITERAL) {
            applies = g_str_equal(instruction->opcode->name, "ldl");
        }
        return applies ||
               listing_fail(listing, "'!%s' does not apply to '%s'", name, instruction->opcode->name);
    }
    return listing_fail(listing, "unknown relocation '!%s'", name ? name : "");
}

static bool read_operands(struct listing *listing, const char *mnemonic, const char **cursor,
                          struct instruction *instruction)
{
    g_auto(GStrv) forms = g_strsplit(instruction->opcode->forms, "|", -1);
    const char *usual = forms[0] ? forms[0] : "";
    struct operand operands[MAX_OPERANDS];
    size_t count = 0;
    for (bool more = !syntax_at_end(cursor) && **cursor != '!'; more; more = syntax_accept(cursor, ",")) {
        if (count == MAX_OPERANDS) {
            return refuse_operands(listing, mnemonic, usual);
        }
        if (!read_operand(listing, cursor, &operands[count++])) {
            return false;
        }
    }
    if (syntax_accept(cursor, "!")) {
        --*cursor;
    } else if (!syntax_expect_end(listing, cursor)) {
        return false;
    }
    bool matched = match(usual, operands, count, instruction);
    for (size_t i = 0; forms[i] && !matched; i++) {
        matched = match(forms[i], operands, count, instruction);
    }
    return matched || refuse_operands(listing, mnemonic, usual);
}

/* Says why the listing's processor has no row for a mnemonic. */
static bool refuse_mnemonic(struct listing *listing, const char *mnemonic)
{
    bool is_pro = listing->processor & ON_PRO;
    const char *chip = listing->chip->title;
    int suffix = 0;
    const struct opcode *other_side = opcode_find(mnemonic, is_pro ? ON_PRO : ON_ALL & ~ON_PRO, &suffix);
    const struct opcode *other = opcode_find(mnemonic, ON_ALL, &suffix);
    if (other_side && listing->side == SIDE_MASTER) {
        return listing_fail(listing, "'%s' is an instruction of the slave cores: compile this file with %s",
                            mnemonic, is_pro ? "-mslave" : "-slave");
    }
    if (other && other->processors == ON_PRO_MASTER && is_pro) {
        return listing_fail(listing, "'%s' is an instruction of the master core", mnemonic);
    }
    if (other && !is_pro) {
        return listing_fail(listing, "'%s' is an instruction of the %s, not of the %s", mnemonic,
                            sw26010pro.title, chip);
    }
    if (other && (other->operation == OPERATION_PUT || other->operation == OPERATION_GET ||
                  other->operation == OPERATION_LOAD_PUT)) {
        return listing_fail(listing, "'%s' is for register messages, which the %s does not have: use RMA",
                            mnemonic, chip);
    }
    if (other || (is_pro && opcode_is_undocumented(mnemonic))) {
        return listing_fail(listing, "swemu does not support '%s', whose meaning on the %s is not known",
                            mnemonic, chip);
    }
    return listing_fail(listing, "unknown Sunway instruction '%.60s'", mnemonic);
}

bool instruction_read(struct listing *listing, const char *mnemonic, const char *operands)
{
    struct instruction instruction = {.destination = REGISTER_ZERO, .origin = listing->origin};
    instruction.opcode = opcode_find(mnemonic, listing->processor, &instruction.suffix);
    if (!instruction.opcode) {
        return refuse_mnemonic(listing, mnemonic);
    }
    if (listing->section->kind != SECTION_CODE) {
        return listing_fail(listing, "'%s' is in section %s, which is not for code", mnemonic,
                            listing->section->name);
    }
    if (!read_operands(listing, mnemonic, &operands, &instruction) ||
        (syntax_accept(&operands, "!") && !read_relocation(listing, &operands, &instruction)) ||
        !syntax_expect_end(listing, &operands)) {
        return false;
    }
    g_array_append_val(listing->code, instruction);
    return true;
}

static bool resolve_target(struct listing *listing, const struct instruction *instruction)
{
    struct label *target = instruction->address.value.plus;
    const char *mnemonic = instruction->opcode->name;
    if (!target || target->kind == LABEL_DATA) {
        return listing_fail(listing, "the target of '%s' must be a label in code", mnemonic);
    }
    if (target->kind == LABEL_UNDEFINED &&
        (!listing->whole_file || instruction->opcode->flow == FLOW_BRANCH)) {
        return listing_fail(listing, "label '%s' is not defined in this %s", target->name,
                            listing->whole_file ? "file" : "asm statement");
    }
    target->function |= target->kind == LABEL_UNDEFINED;
    return true;
}

bool instruction_resolve(struct listing *listing, struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    bool transfers = opcode->flow != FLOW_NEXT;
    listing->origin = instruction->origin;
    if (!listing->whole_file && opcode->flow >= FLOW_CALL && opcode->flow != FLOW_END) {
        return listing_fail(listing, "'%s' is %s in an asm statement", opcode->name,
                            listing->processor & ON_PRO ? "not supported"
                                                        : "supported in assembly files, but not");
    }
    for (int i = 0; i < MAX_SOURCES; i++) {
        struct operand *source = &instruction->sources[i];
        bool hint = opcode->flow >= FLOW_CALL;
        if (!expression_resolve_address(listing, &source->value, !hint)) {
            return false;
        }
        struct label *label = source->value.plus;
        if (label && !hint) {
            return listing_fail(listing, "'%s' is neither a register nor a number", label->name);
        }
        if (label && label->kind == LABEL_UNDEFINED) {
            label->function = true;
        }
    }
    bool direct = transfers && instruction->address.kind == OPERAND_VALUE;
    return expression_resolve_address(listing, &instruction->address.value, !direct) &&
           (!direct || resolve_target(listing, instruction));
}

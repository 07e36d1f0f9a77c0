/* Reading assembly text into a listing. A cursor points into one statement, which has no comments and ends
 * with NUL. A function that returns false has recorded why in the listing. */
#ifndef SWEMU_COMPILER_ISA_SYNTAX_SYNTAX_H
#define SWEMU_COMPILER_ISA_SYNTAX_SYNTAX_H

#include "compiler/isa/syntax/listing.h"

/* Reads all of the text, and resolves what it can. The lines of an inline statement all have one origin. */
bool listing_parse(struct listing *listing, const char *text, size_t bytes);

struct statement {
    const char *text;
    struct assembly_line origin;
};

/* An array of struct statement, whose texts belong to the listing. */
GArray *syntax_statements(struct listing *listing, const char *start, const char *end);

/* Each of these first skips blanks. */
bool syntax_at_end(const char **cursor);
bool syntax_accept(const char **cursor, const char *text);
char *syntax_name(const char **cursor); /* NULL if there is none */
bool syntax_expect_end(struct listing *listing, const char **cursor);
bool syntax_string(struct listing *listing, const char **cursor, GString *string);

/* The number of the register at the cursor, or -1 with the cursor unmoved. */
int syntax_register(struct listing *listing, const char **cursor);

bool expression_read(struct listing *listing, const char **cursor, struct expression *value);
bool expression_read_number(struct listing *listing, const char **cursor, int64_t *number);

/* Once all the text is read, reduces a value to a number, or to a label and an offset. `taken` says that it
 * is more than the target of a branch or call. */
bool expression_resolve_address(struct listing *listing, struct expression *value, bool taken);

bool instruction_read(struct listing *listing, const char *mnemonic, const char *operands);
bool instruction_resolve(struct listing *listing, struct instruction *instruction);

/* Every directive but those of macros and conditions. */
bool directive_read(struct listing *listing, const char *name, const char *operands);
bool directive_equate(struct listing *listing, const char *name, const char *value);

#endif

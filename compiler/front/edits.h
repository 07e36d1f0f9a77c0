/* Changes to a text, all given by offsets in the original and made together at the end. Where two wraps share
 * an end, the inner one must be added first. New text holds no newline. */
#ifndef SWEMU_COMPILER_FRONT_EDITS_H
#define SWEMU_COMPILER_FRONT_EDITS_H

#include <glib.h>
#include <stdbool.h>

struct edits;

struct edits *edits_new(void);

/* Adding the very same change again has no effect. */
void edits_wrap(struct edits *edits, unsigned start, unsigned end, const char *before, const char *after);
void edits_replace(struct edits *edits, unsigned start, unsigned end, const char *text);

/* Frees the edits, and returns whether there were any. */
bool edits_apply(struct edits *edits, GString *text);

#endif

/* What the inputs of a link define and need, gathered before the linker runs. Every member of an archive
 * counts, whether or not the linker will take it. */
#ifndef SWEMU_COMPILER_DRIVER_SURVEY_H
#define SWEMU_COMPILER_DRIVER_SURVEY_H

#include "compiler/driver/object.h"

#include <glib.h>

/* One symbol, across all inputs. */
struct name {
    const char *text;
    enum symbol_state state; /* the strongest seen */
    size_t bytes;
    bool is_per_thread;
    bool is_in_ldm;
    bool is_plain_extern; /* some file needs it, and does not know that it is per-core */
    const char *definer;
    const char *second_definer; /* another object, outside archives, with a strong definition */
    bool is_used;               /* the user's files mention it */
    bool is_in_runtime;
    bool is_used_by_runtime;
};

struct survey {
    GPtrArray *names; /* of struct name, in the order of first mention */
    GHashTable *index;
    GHashTable *files; /* the place of a word in the linker's command -> the file that it stands for */
    GStringChunk *strings;
    const char *note;
    const char *note_owner;
};

void survey_start(struct survey *survey);
void survey_clear(struct survey *survey);

/* Fails on a Sunway object, or one for another target than those before it. `label` names the file to the
 * user. */
bool survey_add(struct survey *survey, const char *path, const char *label);
void survey_add_runtime(struct survey *survey, const char *path);

/* NULL if no input mentions it. */
const struct name *survey_find(const struct survey *survey, const char *text);

/* The user's file that defines it, or NULL. */
const char *survey_definer(const struct survey *survey, const char *text);

/* Whether the user's files need it, and neither they nor the runtime define it. */
bool survey_is_missing(const struct name *name);

#endif

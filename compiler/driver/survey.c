#include "compiler/driver/survey.h"

#include "compiler/diagnostic.h"

struct visit {
    struct survey *survey;
    const char *file;
    const char *object; /* the file, or file(member) */
    bool is_member;
    bool is_refused;
};

void survey_start(struct survey *survey)
{
    *survey = (struct survey){
        .names = g_ptr_array_new_with_free_func(g_free),
        .index = g_hash_table_new(g_str_hash, g_str_equal),
        .files = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .strings = g_string_chunk_new(4096),
    };
}

void survey_clear(struct survey *survey)
{
    g_hash_table_unref(survey->index);
    g_hash_table_unref(survey->files);
    g_ptr_array_unref(survey->names);
    g_string_chunk_free(survey->strings);
}

static struct name *enter(struct survey *survey, const char *text)
{
    struct name *name = g_hash_table_lookup(survey->index, text);
    if (!name) {
        name = g_new0(struct name, 1);
        name->text = g_string_chunk_insert(survey->strings, text);
        g_ptr_array_add(survey->names, name);
        g_hash_table_insert(survey->index, (gpointer)name->text, name);
    }
    return name;
}

static void visit_object(const struct object *object, void *context)
{
    struct visit *visit = context;
    g_autofree char *label =
        object->member ? g_strdup_printf("%s(%s)", visit->file, object->member) : g_strdup(visit->file);
    visit->object = g_string_chunk_insert(visit->survey->strings, label);
    visit->is_member = object->member;
    if (object->is_sunway && !visit->is_refused) {
        diagnose_error(label, 0,
                       "this was compiled for a real Sunway machine, and swemu needs its own objects; "
                       "run `make clean`, or delete %s, and build again",
                       visit->file);
        visit->is_refused = true;
    }
}

static void visit_note(const char *note, void *context)
{
    struct visit *visit = context;
    struct survey *survey = visit->survey;
    if (!survey->note) {
        survey->note = g_string_chunk_insert(survey->strings, note);
        survey->note_owner = visit->object;
    } else if (!g_str_equal(survey->note, note) && !visit->is_refused) {
        diagnose_error(visit->object, 0, "compiled with (%s), but %s with (%s)", note, survey->note_owner,
                       survey->note);
        diagnose_note(NULL, 0, "all of a program's objects must agree; run `make clean`, and build again");
        visit->is_refused = true;
    }
}

static void visit_symbol(const struct symbol *symbol, void *context)
{
    struct visit *visit = context;
    struct name *name = enter(visit->survey, symbol->name);
    name->is_used = true;
    name->is_in_ldm |= symbol->is_in_ldm;
    name->is_plain_extern |= symbol->state == SYMBOL_UNDEFINED && !symbol->is_per_thread;
    if (symbol->state == SYMBOL_DEFINED && name->state == SYMBOL_DEFINED && !visit->is_member) {
        name->second_definer = visit->object;
    }
    if (symbol->state > name->state) {
        name->state = symbol->state;
        name->is_per_thread = symbol->is_per_thread;
        name->definer = visit->object;
    }
    name->bytes = MAX(name->bytes, symbol->bytes);
}

bool survey_add(struct survey *survey, const char *path, const char *label)
{
    struct visit visit = {.survey = survey, .file = label};
    object_read(path, &(struct object_reader){visit_object, visit_note, visit_symbol, .context = &visit});
    return !visit.is_refused;
}

static void visit_runtime_symbol(const struct symbol *symbol, void *survey)
{
    struct name *name = enter(survey, symbol->name);
    if (symbol->state == SYMBOL_UNDEFINED) {
        name->is_used_by_runtime = true;
    } else {
        name->is_in_runtime = true;
        name->is_in_ldm |= symbol->is_in_ldm;
    }
}

void survey_add_runtime(struct survey *survey, const char *path)
{
    object_read(path, &(struct object_reader){.symbol = visit_runtime_symbol, .context = survey});
}

const struct name *survey_find(const struct survey *survey, const char *text)
{
    return g_hash_table_lookup(survey->index, text);
}

const char *survey_definer(const struct survey *survey, const char *text)
{
    const struct name *name = survey_find(survey, text);
    return name ? name->definer : NULL;
}

bool survey_is_missing(const struct name *name)
{
    return name->is_used && name->state == SYMBOL_UNDEFINED && !name->is_in_runtime;
}

#include "cli/report/records.h"

#include "abi/record.h"

#include <string.h>

const char *record_get_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    g_autofree char *bytes = g_convert(text ? text : "", -1, "ISO-8859-1", "UTF-8", NULL, NULL, NULL);
    return g_intern_string(bytes ? bytes : "");
}

uint64_t record_get_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static struct record parse(const char *text, size_t bytes)
{
    struct record record = {.lines = json_array()};
    const char *next = text;
    for (const char *end; (end = strchr(next, '\n')); next = end + 1) {
        if (json_array_append_new(record.lines, json_loadb(next, end - next, 0, NULL)) != 0) {
            break;
        }
    }
    const json_t *first = json_array_get(record.lines, 0);
    record.rank = (int)record_get_number(first, "rank");
    record.program = record_get_text(first, "program");
    record.is_foreign =
        first ? record_get_number(first, "version") != RECORD_VERSION : strchr(text, '\n') != NULL;
    record.is_truncated = !first || next != text + bytes;
    if (record.is_foreign) {
        json_array_clear(record.lines);
    }
    json_array_remove(record.lines, 0);
    return record;
}

bool records_read(const char *results_dir, const char *tool, record_visitor *visit, void *context,
                  GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(results_dir, 0, error);
    GSList *paths = NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (strstr(name, tool)) {
            paths = g_slist_prepend(paths, g_build_filename(results_dir, name, NULL));
        }
    }
    paths = g_slist_sort(paths, (GCompareFunc)strcmp);
    bool readable = folder != NULL;
    for (const GSList *path = paths; readable && path; path = path->next) {
        g_autofree char *text = NULL;
        gsize bytes = 0;
        readable = g_file_get_contents(path->data, &text, &bytes, error);
        if (readable) {
            struct record record = parse(text, bytes);
            visit(&record, context);
            json_decref(record.lines);
        }
    }
    g_slist_free_full(paths, g_free);
    return readable;
}

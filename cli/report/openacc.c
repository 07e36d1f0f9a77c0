#include "cli/report/openacc.h"

#include "abi/openacc.h"
#include "cli/report/records.h"

#include <string.h>

static void add_sources(const struct record *record, void *sources)
{
    for (size_t i = 0; i < json_array_size(record->lines); i++) {
        const char *path = record_get_text(json_array_get(record->lines, i), "source");
        if (!g_ptr_array_find(sources, path, NULL)) {
            g_ptr_array_add(sources, (gpointer)path);
        }
    }
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

GPtrArray *openacc_sources(const char *results_dir)
{
    GPtrArray *sources = g_ptr_array_new();
    records_read(results_dir, OPENACC_RECORD, add_sources, sources, NULL);
    g_ptr_array_sort(sources, compare_paths);
    return sources;
}

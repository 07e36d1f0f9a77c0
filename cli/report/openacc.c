#include "cli/report/openacc.h"

#include "abi/openacc.h"

#include <string.h>

static gboolean add_key(gpointer key, gpointer value, gpointer array)
{
    (void)value;
    g_ptr_array_add(array, (gpointer)g_intern_string(key));
    return FALSE;
}

GPtrArray *openacc_sources(const char *results_dir)
{
    g_autofree char *name = g_build_filename(results_dir, OPENACC_RECORD, NULL);
    g_autofree char *record = NULL;
    gsize bytes = 0;
    g_file_get_contents(name, &record, &bytes, NULL);
    g_autoptr(GTree) paths = g_tree_new((GCompareFunc)strcmp);
    for (gsize at = 0; at < bytes; at += strlen(record + at) + 1) {
        g_tree_insert(paths, record + at, NULL);
    }
    GPtrArray *sources = g_ptr_array_new();
    g_tree_foreach(paths, add_key, sources);
    return sources;
}

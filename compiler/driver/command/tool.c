#include "compiler/driver/command/tool.h"

#include "compiler/diagnostic.h"

#include <glib.h>
#include <stdlib.h>

static const struct tool tools[] = {
#define TOOL(name, role, traits, detail) {name, role, traits, detail},
#include "compiler/driver/command/tool_table.h"
#undef TOOL
};

const struct tool *tool_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        if (g_str_equal(tools[i].name, name)) {
            return &tools[i];
        }
    }
    return &tools[0];
}

char *tool_file(const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *self = g_file_read_link("/proc/self/exe", &error);
    if (!self) {
        diagnose_error(NULL, 0, "cannot find swemu's own files: %s", error->message);
        exit(EXIT_FAILURE);
    }
    g_autofree char *commands = g_path_get_dirname(self);
    g_autofree char *home = g_path_get_dirname(commands);
    return g_build_filename(home, name, NULL);
}

char *tool_chip_file(const struct chip *chip, const char *stem, const char *extension)
{
    g_autofree char *name = g_strconcat(stem, chip->file_suffix, extension, NULL);
    return tool_file(name);
}

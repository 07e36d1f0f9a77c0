#include "compiler/driver/link/master_only.h"

#include "compiler/diagnostic.h"
#include "compiler/driver/scratch.h"
#include "compiler/driver/words.h"
#include "compiler/lower/cxx/library.h"
#include "compiler/unit.h"

#include <string.h>

/* A master only takes a kernel's address, so a missing kernel is still an error of the link. */
static const char *masters_name(const struct link_symbols *symbols, const struct link_symbol *name)
{
    if (!name->is_called || !g_str_has_prefix(name->text, SLAVE_PREFIX)) {
        return NULL;
    }
    const char *plain = name->text + strlen(SLAVE_PREFIX);
    const struct link_symbol *masters = link_symbols_find(symbols, plain);
    /* The master's calls of MPI may have been renamed. */
    return (masters && masters->is_used) || g_str_has_prefix(plain, "MPI_") ? plain : NULL;
}

void master_only_add_stubs(const struct link_symbols *symbols, const GPtrArray *unbound, GPtrArray *command)
{
    g_autoptr(GString) text = g_string_new("void swemu_master_only(const char *, void *);\n");
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < unbound->len && symbols->chip == &sw26010pro; i++) {
        const char *name = masters_name(symbols, unbound->pdata[i]);
        if (name) {
            g_autofree char *shown = cxx_demangle(name);
            g_autofree char *literal = g_strescape(shown, NULL);
            g_string_append_printf(text,
                                   "__attribute__((weak)) void " SLAVE_PREFIX "%1$s(void)\n"
                                   "{ swemu_master_only(\"%2$s\", __builtin_return_address(0)); }\n",
                                   name, literal);
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", shown);
        }
    }
    if (names->len) {
        diagnose_warning(NULL, 0,
                         "slave code calls what only the master has, and will stop if it gets there: %s",
                         names->str);
        words_add(command, scratch_file("master_only.c", text->str, text->len), NULL);
    }
}

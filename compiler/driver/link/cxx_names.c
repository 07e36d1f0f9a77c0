#include "compiler/driver/link/cxx_names.h"

#include "compiler/driver/words.h"
#include "compiler/lower/cxx/library.h"
#include "compiler/unit.h"

#include <stdlib.h>
#include <string.h>

struct aliases {
    const struct link_symbols *symbols;
    GPtrArray *command;
    GPtrArray *unbound;
};

/* Does nothing unless the program needs the one symbol and has only the other. */
static void add_alias(const struct aliases *aliases, const char *needed, const char *defined)
{
    const struct link_symbol *name = link_symbols_find(aliases->symbols, needed);
    if (name && link_symbol_is_missing(name) && link_symbols_definer(aliases->symbols, defined) &&
        g_ptr_array_remove(aliases->unbound, (void *)name)) {
        words_add_printf(aliases->command, "-Wl,--undefined=%1$s,--defsym=%2$s=%1$s", defined, needed);
    }
}

/* The slave's symbols for a mangled name, with the prefix taken off one of its identifiers. An identifier
 * follows its length, but the one before it may end in digits, so there may be several readings. */
static GPtrArray *symbols_without_prefix(const char *mangled)
{
    const size_t prefix_bytes = strlen(SLAVE_PREFIX);
    GPtrArray *found = words_new();
    for (const char *at = mangled; (at = strstr(at, SLAVE_PREFIX)); at++) {
        for (const char *digits = at - 1; g_ascii_isdigit(*digits); digits--) {
            size_t length = strtoul(digits, NULL, 10);
            if (length > prefix_bytes && length <= strlen(at)) {
                words_add_printf(found, SLAVE_PREFIX "%.*s%zu%s", (int)(digits - mangled), mangled,
                                 length - prefix_bytes, at + prefix_bytes);
            }
        }
    }
    return found;
}

static void join(const struct aliases *aliases, const char *symbol, const char *mangled)
{
    bool is_slaves = symbol != mangled;
    g_autofree char *across = is_slaves ? g_strdup(mangled) : g_strconcat(SLAVE_PREFIX, mangled, NULL);
    g_autoptr(GPtrArray) others = symbols_without_prefix(mangled);
    /* If only one side defines a class's virtual functions, its vtable serves both. */
    bool is_vtable = g_str_has_prefix(mangled, "_ZTV") || g_str_has_prefix(mangled, "_ZTT");
    if (is_vtable ? !cxx_library_has(mangled) : !is_slaves && others->len > 0) {
        add_alias(aliases, symbol, across);
    }
    for (guint i = 0; i < others->len && !is_vtable; i++) {
        add_alias(aliases, symbol, others->pdata[i]);
        if (is_slaves) {
            add_alias(aliases, others->pdata[i], symbol);
        }
    }
}

void cxx_names_add_aliases(const struct link_symbols *symbols, GPtrArray *unbound, GPtrArray *command)
{
    const struct aliases aliases = {symbols, command, unbound};
    for (guint i = 0; i < symbols->names->len; i++) {
        const char *symbol = ((const struct link_symbol *)symbols->names->pdata[i])->text;
        const char *plain = symbol + (g_str_has_prefix(symbol, SLAVE_PREFIX) ? strlen(SLAVE_PREFIX) : 0);
        if (g_str_has_prefix(plain, "_Z")) {
            join(&aliases, symbol, plain);
        }
    }
}

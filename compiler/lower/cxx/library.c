#include "compiler/lower/cxx/library.h"

#include <dlfcn.h>
#include <glib.h>

static void *find(const char *symbol)
{
    static void *library;
    library = library ? library : dlopen("libstdc++.so.6", RTLD_LAZY);
    return library ? dlsym(library, symbol) : NULL;
}

bool cxx_library_has(const char *symbol)
{
    static const char *const prefixes[] = {"_Z", "__cxa_", "__gxx_", "_Unwind_", "__dynamic_cast", "__once_"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(symbol, prefixes[i])) {
            return find(symbol) != NULL;
        }
    }
    return false;
}

char *cxx_demangle(const char *symbol)
{
    char *(*demangle)(const char *, char *, size_t *, int *) =
        g_str_has_prefix(symbol, "_Z") ? find("__cxa_demangle") : NULL;
    char *text = demangle ? demangle(symbol, NULL, NULL, NULL) : NULL;
    return text ? text : g_strdup(symbol);
}

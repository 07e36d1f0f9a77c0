#include "compiler/driver/link/unreached.h"

#include "compiler/diagnostic.h"
#include "compiler/driver/process.h"
#include "compiler/driver/scratch.h"
#include "compiler/driver/words.h"
#include "compiler/lower/cxx/library.h"

static Outcome link_with(const GPtrArray *command, const char *flag)
{
    g_autoptr(GPtrArray) trial = words_new();
    words_add_list(trial, command);
    words_add(trial, flag, NULL);
    return process_run(trial, NULL);
}

bool unreached_define(GPtrArray *command)
{
    /* The linker complains only of the sections that it keeps, and each function of the master has its own.
     * This program is no use, since it has lost the tables that the runtime finds by their sections' bounds.
     */
    g_auto(Outcome) reachable = link_with(command, "-Wl,--gc-sections,-z,start-stop-gc");
    if (!reachable.succeeded) {
        return false;
    }
    g_auto(Outcome) whole = link_with(command, "-Wl,--no-demangle");
    g_autoptr(GRegex) regex = g_regex_new("undefined reference to `([\\w.$]+)'", G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) stubs = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, whole.errors->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (g_hash_table_add(defined, g_strdup(name))) {
            g_autofree char *shown = cxx_demangle(name);
            diagnose_warning(NULL, 0, "'%s' is undefined, but only unused functions refer to it", shown);
            g_string_append_printf(
                stubs, "void stub%1$u(void) __asm__(\"%2$s\");\nvoid stub%1$u(void) { __builtin_trap(); }\n",
                g_hash_table_size(defined), name);
        }
    }
    g_ptr_array_insert(command, 1, g_strdup(scratch_file("unreached.c", stubs->str, stubs->len)));
    return stubs->len > 0;
}

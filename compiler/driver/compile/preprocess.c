#include "compiler/driver/compile/preprocess.h"

#include "compiler/driver/compile/dialect.h"
#include "compiler/driver/compile/file_overrides.h"
#include "compiler/driver/compile/full_width.h"
#include "compiler/driver/compile/make_rule.h"
#include "compiler/driver/link/libraries.h"
#include "compiler/driver/messages.h"
#include "compiler/driver/open_mpi.h"
#include "compiler/driver/words.h"

#define CLOSED_LIBRARY "it is part of a closed library of the vendor's, which swemu does not have"
#define NO_OPENACC_RUNTIME "swemu runs OpenACC regions on the master, and has none of OpenACC's calls"

/* A file with directives goes to GCC, and the program's other files must agree with it. */
#define GCC_OPENMP_VERSION "201511"

static const char *const languages[] = {
    [LANGUAGE_C] = "c",
    [LANGUAGE_CXX] = "c++",
    [LANGUAGE_ASSEMBLY] = "assembler-with-cpp",
};

static const struct {
    const char *header;
    const char *explanation;
} absent_headers[] = {
    {"mpi.h", MPI_ADVICE},
    {"crts.h", "it belongs to the SW26010-Pro; compile with swgcc, or under swemu run --chip sw26010pro"},
    {"openacc.h", NO_OPENACC_RUNTIME},
    {"swacc_host.h", NO_OPENACC_RUNTIME},
    {"swacc_slave.h", NO_OPENACC_RUNTIME},
    {"swblas.h", "it is a closed header of the vendor's; swemu has xMath's calls in cblas.h"},
    {"swhgemm.h", CLOSED_LIBRARY},
    {"gptl.h", GPTL_ADVICE},
    {"cblas.h", OPENBLAS_ADVICE},
};

static void explain_absent_headers(const struct source *source, GString *errors)
{
    g_autofree char *missing = messages_missing_header(errors->str);
    for (size_t i = 0; i < G_N_ELEMENTS(absent_headers); i++) {
        if (g_strcmp0(missing, absent_headers[i].header) == 0) {
            g_string_append_printf(errors, "%s: note: about %s: %s\n", source->unit.path,
                                   absent_headers[i].header, absent_headers[i].explanation);
        }
    }
}

static GPtrArray *base_command(const struct source *source)
{
    GPtrArray *command = words_of(SWEMU_CLANG, "-E");
    dialect_add_flags(source->request, source->unit.language, command);
    dialect_add_preprocessor_flags(source->request, source->unit.side, command);
    if (source->request->openmp && source->unit.side == SIDE_MASTER) {
        words_add(command, "-D_OPENMP=" GCC_OPENMP_VERSION, NULL);
    }
    words_add(command, "-x", languages[source->unit.language], source->file, NULL);
    return command;
}

/* Only clang's output tells which files it reads, so the run is repeated if one of them needs an override.
 * Nearly every source takes one run. */
static struct outcome run_with_overrides(const struct source *source, GPtrArray *command)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool may_warn = !source->request->quiet && source->request->goal != GOAL_PREPROCESS;
    for (bool has_overrides = false;; has_overrides = true) {
        struct outcome outcome = process_run(command, NULL);
        guint words_before = command->len;
        file_overrides_find(source->unit.chip, source->file, outcome.output, seen, command);
        if (command->len == words_before) {
            EACH_ENTRY (path, unused, seen) {
                g_hash_table_add(source->user_files, g_strdup(path));
                if (has_overrides && may_warn) {
                    full_width_warn_of_space(path);
                }
            }
            return outcome;
        }
        outcome_clear(&outcome);
    }
}

/* Takes out the flags under which clang prints no line markers. */
static GPtrArray *take_bare_flags(GPtrArray *command)
{
    GPtrArray *taken = words_new();
    for (guint i = command->len; i-- > 0;) {
        if (g_str_equal(command->pdata[i], "-P") || g_str_equal(command->pdata[i], "-dM")) {
            g_ptr_array_add(taken, g_ptr_array_steal_index(command, i));
        }
    }
    return taken;
}

struct outcome preprocess(const struct source *source)
{
    const struct request *request = source->request;
    g_autoptr(GPtrArray) command = base_command(source);
    g_autoptr(GPtrArray) bare_flags = take_bare_flags(command);
    bool has_markers =
        request->goal != GOAL_PREPROCESS || (!request->dependencies.instead && !bare_flags->len);
    if (!has_markers) {
        g_auto(Outcome) with_markers = run_with_overrides(source, command);
        words_add_list(command, bare_flags);
    }
    const char *rule = make_rule_add_flags(source, command);
    struct outcome outcome = has_markers ? run_with_overrides(source, command) : process_run(command, NULL);
    if (has_markers && request->goal == GOAL_PREPROCESS) {
        /* ccache knows an object by this text, which must therefore differ where the object does. */
        g_string_append_printf(outcome.output, "# 1 \"<swemu %s>\"\n", source->unit.target_note);
    }
    explain_absent_headers(source, outcome.errors);
    outcome.succeeded = outcome.succeeded && make_rule_publish(source, rule);
    return outcome;
}

#include "compiler/driver/compile/fortran.h"

#include "compiler/driver/compile/dialect.h"
#include "compiler/driver/compile/file_overrides.h"
#include "compiler/driver/compile/fortran_text.h"
#include "compiler/driver/compile/gnu.h"
#include "compiler/driver/compile/make_rule.h"
#include "compiler/driver/compile/mpi_fortran.h"
#include "compiler/driver/compile/openacc_fortran.h"
#include "compiler/driver/object.h"
#include "compiler/driver/open_mpi.h"
#include "compiler/driver/scratch.h"
#include "compiler/driver/words.h"
#include "text/file.h"

#include <stdio.h>
#include <string.h>

/* What the vendor's compiler accepts. Its own samples pass one routine arguments of several types. */
static const char *const dialect[] = {
    "-std=legacy",
    "-fallow-argument-mismatch",
    "-fallow-invalid-boz",
    "-fcray-pointer",
    "-fdec-format-defaults",
    "-fdollar-ok",
    "-ffree-line-length-none",
    "-fno-range-check",
    "-fwrapv",
    "-w",
    NULL,
};

/* Locals belong to one core and are DMA targets, so they go on its stack. The runtime finds a call's line
 * from its return address. */
static const char *const slave_flags[] = {
    "-frecursive",
    "-fstack-arrays",
    "-fno-omit-frame-pointer",
    "-fno-optimize-sibling-calls",
    "-fno-stack-protector",
    NULL,
};

/* The directive may be continued on another line, and in fixed form it may hold blanks. */
#define THREADPRIVATE "^[ \\t]*[!c*]\\$omp(?:[\\s&0]|[!c*]\\$omp[^t]?)*+thread\\s*private"

static GPtrArray *base_command(const struct source *source)
{
    const struct request *request = source->request;
    GPtrArray *command = words_new();
    words_add(command, "gfortran", NULL);
    words_add_vector(command, dialect);
    words_add_printf(command, "-O%d", request->optimisation);
    target_add_gnu_flags(&request->target, command);
    if (source->unit.side == SIDE_SLAVE) {
        words_add_vector(command, slave_flags);
    }
    if (request->openmp) {
        words_add(command, "-fopenmp", NULL);
    }
    dialect_add_macros(request, source->unit.side, command);
    words_add_list(command, request->fortran_flags);
    words_add_list(command, request->preprocessor_flags);
    mpi_add_includes(ROLE_FORTRAN, "-I", command);
    return command;
}

static struct outcome run_cpp(const struct source *source)
{
    g_autoptr(GPtrArray) command = base_command(source);
    words_add(command, "-cpp", "-E", file_overrides_gnu_source(source->file, "-I", command), NULL);
    return process_query(command);
}

/* The source with all that it includes. If the file cannot be read, gfortran will say so. */
static GString *whole_text(const struct source *source, bool *has_cpp_lines)
{
    g_autofree char *contents = text_read(source->file, TEXT_TO_PARSE).start;
    GString *text = g_string_new(contents);
    *has_cpp_lines = fortran_text_matches(text, "^#\\s*(if|define|include)");
    if (fortran_text_matches(text, "^#\\s*include")) {
        g_auto(Outcome) outcome = run_cpp(source);
        g_string_assign(text, outcome.output->str);
    }
    fortran_text_add_includes(source, text);
    return text;
}

/* The vendor's compiler obeys this directive in slave code even without -mp. A master that includes the
 * declaration of a block in LDM must agree that the block is not shared. */
static bool has_per_core_blocks(const struct source *source, const GString *text)
{
    return fortran_text_matches(text, source->unit.side == SIDE_SLAVE ? THREADPRIVATE
                                                                      : THREADPRIVATE "[^)]*/\\s*local_");
}

/* An undefined symbol has no type. Common blocks are never undefined, so the only data among them is a
 * module's, and that is never called. */
static bool is_procedure(const struct object_symbol *symbol)
{
    if (symbol->state != SYMBOL_UNDEFINED) {
        return symbol->is_function;
    }
    return symbol->uses.is_called || (!symbol->is_per_thread && !strstr(symbol->name, "_MOD_"));
}

static void add_edit(const struct object_symbol *symbol, void *edits)
{
    static const char *const unprefixed[] = {"_GLOBAL_OFFSET_TABLE_", "__tls_get_addr", NULL};
    if (is_procedure(symbol) && !g_str_has_prefix(symbol->name, SLAVE_PREFIX) &&
        !g_strv_contains(unprefixed, symbol->name)) {
        words_add_printf(edits, "--redefine-sym=%s=" SLAVE_PREFIX "%s", symbol->name, symbol->name);
    }
    /* A module that is compiled for both sides has one set of variables. */
    if (symbol->state == SYMBOL_DEFINED && !symbol->is_function) {
        words_add_printf(edits, "--weaken-symbol=%s", symbol->name);
    }
}

/* The source has compiled as it is, so its errors and its make rule name no temporary file. If its OpenACC
 * regions need rewriting, this repeats the command, whose source is `file`, on the new text. */
static bool compile_regions(const struct source *source, GPtrArray *command, const char *file)
{
    bool needs_cpp =
        words_contain(command, "-cpp") || g_regex_match_simple("\\.F\\w*$", file, G_REGEX_RAW, 0);
    const char *input = file;
    if (needs_cpp) {
        g_auto(Outcome) outcome = run_cpp(source);
        input = scratch_file("preprocessed", outcome.output->str, outcome.output->len);
    }
    g_autofree char *text = text_read(input, TEXT_TO_PARSE).start;
    const char *rewritten = NULL;
    guint index = 0;
    if (!text || !openacc_fortran_rewrite(source, text, &rewritten)) {
        return false;
    }
    if (!rewritten || !g_ptr_array_find_with_equal_func(command, file, g_str_equal, &index)) {
        return true;
    }
    g_free(command->pdata[index]);
    command->pdata[index] = g_strdup(rewritten);
    g_autofree char *folder = g_path_get_dirname(source->file);
    g_ptr_array_insert(command, 1, g_strconcat("-I", folder, NULL));
    return process_run_and_print(command);
}

GBytes *fortran_compile(const struct source *source)
{
    const struct request *request = source->request;
    bool only_text = request->goal == GOAL_PREPROCESS;
    bool has_cpp_lines = false;
    g_autoptr(GString) text = whole_text(source, &has_cpp_lines);
    g_autoptr(GPtrArray) command = base_command(source);
    mpi_fortran_add_copies(text->str, command);
    if (has_per_core_blocks(source, text)) {
        words_add(command, "-fopenmp", NULL);
    }
    const char *rule = make_rule_add_flags(source, command);
    const char *object = scratch_path("fortran.o");
    /* Otherwise gfortran would pass over cpp's lines, and compile both branches of an #if. */
    if (only_text || rule || (has_cpp_lines && !words_contain(request->fortran_flags, "-nocpp"))) {
        words_add(command, "-cpp", NULL);
    }
    const char *file = file_overrides_gnu_source(source->file, "-I", command);
    words_add(command, file, only_text ? "-E" : "-c", only_text ? NULL : "-o", object, NULL);
    g_auto(Outcome) outcome = process_run(command, NULL);
    fputs(outcome.errors->str, stderr);
    file_overrides_restore_rule(rule, file, source->file);
    mpi_fortran_restore_paths(outcome.output, rule);
    if (!outcome.succeeded || !make_rule_publish(source, rule)) {
        return NULL;
    }
    if (only_text) {
        return g_string_free_to_bytes(g_steal_pointer(&outcome.output));
    }
    if (request->tool->traits & TRAIT_OPENACC && !process_is_dry_run() &&
        fortran_text_matches(text, "\\$acc") && !compile_regions(source, command, file)) {
        return NULL;
    }
    g_autoptr(GPtrArray) edits = words_new();
    if (source->unit.side == SIDE_SLAVE) {
        object_read(object,
                    &(struct object_reader){.symbol = add_edit, .wants_uses = true, .context = edits});
    }
    return gnu_finish(source, object, edits);
}

bool fortran_mentions(const struct source *source, const char *pattern)
{
    bool has_cpp_lines = false;
    g_autoptr(GString) text = whole_text(source, &has_cpp_lines);
    return fortran_text_matches(text, pattern);
}

#include "compiler/driver/source.h"

#include "compiler/diagnostic.h"
#include "compiler/driver/concessions.h"
#include "compiler/driver/dialect.h"
#include "compiler/driver/fortran.h"
#include "compiler/driver/gnu.h"
#include "compiler/driver/listing.h"
#include "compiler/driver/mpi_handles.h"
#include "compiler/driver/mpi_wrappers.h"
#include "compiler/driver/openacc.h"
#include "compiler/driver/openacc_c.h"
#include "compiler/driver/preprocess.h"
#include "compiler/driver/scratch.h"
#include "compiler/driver/words.h"
#include "compiler/front/front.h"
#include "compiler/lower/lower.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static GBytes *take_output(struct outcome *outcome)
{
    return g_string_free_to_bytes(g_steal_pointer(&outcome->output));
}

static GBytes *lower(const struct source *source, GBytes *input)
{
    return process_is_rehearsal() ? g_bytes_new(NULL, 0) : lower_unit(&source->unit, input);
}

/* clang has refused the source. Its messages are the ones to show, unless gcc takes it: as it is, or
 * else as `conceded`, which may be NULL. */
static GBytes *fall_back(const struct source *source, const struct source *conceded, const char *complaints)
{
    if (mpi_handles_explain(source, complaints)) {
        return NULL;
    }
    const char *first = strstr(complaints, "error: ");
    bool was_run = !strstr(complaints, "cannot run " SWEMU_CLANG);
    GBytes *object = NULL;
    if (first && was_run && source->unit.side == SIDE_MASTER) {
        object = gnu_compile(source);
        object = !object && conceded ? gnu_compile(conceded) : object;
    }
    if (!object) {
        fputs(complaints, stderr);
    } else if (!source->request->quiet) {
        first += strlen("error: ");
        diagnose_note(source->unit.path, 0,
                      "compiled with GCC, so swemu check will not see its accesses; clang said: %.*s",
                      (int)strcspn(first, "\n"), first);
    }
    return object;
}

static GPtrArray *clang_command(const struct source *source, const GPtrArray *dialect)
{
    GPtrArray *command = words_new();
    words_add(command, SWEMU_CLANG, NULL);
    words_add_list(command, dialect);
    words_add_vector(command, lower_clang_flags(&source->unit));
    words_add(command, "-g", "-undef", "-emit-llvm", "-c", "-o", "-", "-x",
              source->unit.language == LANGUAGE_CXX ? "c++-cpp-output" : "cpp-output", "-", NULL);
    return command;
}

/* Starting clang takes as long as preprocessing does, so the two overlap. */
static void anticipate_clang(const struct source *source)
{
    g_autoptr(GPtrArray) dialect = words_new();
    dialect_add_flags(source->request, source->unit.language, dialect);
    g_autoptr(GPtrArray) command = clang_command(source, dialect);
    process_anticipate(command);
}

/* If it is clang that refuses the source, its messages are left in `complaints`, and not printed. */
static GBytes *try_clang(const struct source *source, GString *complaints)
{
    g_auto(Outcome) text = preprocess(source);
    if (!text.succeeded) {
        g_string_assign(complaints, text.errors->str);
        return NULL;
    }
    if (!mpi_handles_check(source, text.output)) {
        return NULL;
    }
    /* The OpenMP library that goes with gfortran and the linker is GCC's. */
    if (source->request->openmp && source->unit.side == SIDE_MASTER &&
        strstr(text.output->str, "#pragma omp")) {
        GBytes *object = gnu_compile(source);
        if (object) {
            return object;
        }
        diagnose_warning(source->unit.path, 0,
                         "GCC cannot compile this file, so its OpenMP regions are serial");
    }

    openacc_c_rewrite(source, text.output);
    g_autoptr(GPtrArray) dialect = words_new();
    dialect_add_flags(source->request, source->unit.language, dialect);
    dialect_suit_text(text.output->str, dialect);
    if (!process_is_rehearsal() && !front_fix(&source->unit, words_vector(dialect), text.output)) {
        return NULL;
    }
    g_autoptr(GPtrArray) command = clang_command(source, dialect);
    g_auto(Outcome) bitcode = process_run(command, text.output);
    g_string_prepend(bitcode.errors, text.errors->str);
    if (!bitcode.succeeded) {
        g_string_assign(complaints, bitcode.errors->str);
        return NULL;
    }
    fputs(bitcode.errors->str, stderr);
    g_autoptr(GBytes) module = take_output(&bitcode);
    return lower(source, module);
}

static GBytes *compile_c(const struct source *source)
{
    g_autoptr(GPtrArray) preprocessor_flags = words_new();
    g_autoptr(GPtrArray) c_flags = words_new();
    words_add_list(preprocessor_flags, source->request->preprocessor_flags);
    words_add_list(c_flags, source->request->c_flags);
    struct request request = *source->request;
    request.preprocessor_flags = preprocessor_flags;
    request.c_flags = c_flags;
    struct source attempt = *source;
    attempt.request = &request;

    g_autoptr(GString) complaints = g_string_new(NULL);
    anticipate_clang(&attempt);
    GBytes *object = try_clang(&attempt, complaints);
    process_abandon();
    bool has_conceded = concessions_find(source->unit.language, complaints->str, preprocessor_flags, c_flags);
    if (has_conceded) {
        object = try_clang(&attempt, g_string_truncate(complaints, 0));
    }
    return complaints->len ? fall_back(source, has_conceded ? &attempt : NULL, complaints->str) : object;
}

static GBytes *preprocessed_text(const struct source *source)
{
    g_auto(Outcome) text = preprocess(source);
    fputs(text.errors->str, stderr);
    return text.succeeded ? take_output(&text) : NULL;
}

static GBytes *compile_assembly(struct source *source)
{
    g_autoptr(GBytes) raw = scratch_read(source->file);
    if (!raw) {
        return NULL;
    }
    const char *characters = g_bytes_get_size(raw) ? g_bytes_get_data(raw, NULL) : "";
    if (listing_recognise(characters)) {
        return listing_read(source->unit.path, characters);
    }
    if (!source->request->side_given && strstr(characters, ".text1")) {
        source->unit.side = SIDE_SLAVE;
    }
    g_autoptr(GBytes) text = source->kind == INPUT_ASSEMBLY ? preprocessed_text(source) : g_bytes_ref(raw);
    return text ? lower(source, text) : NULL;
}

/* The preprocessor may need to read its input twice. */
static const char *copy_standard_input(void)
{
    g_autoptr(GBytes) text = scratch_read("/dev/stdin");
    return text ? scratch_file("stdin", g_bytes_get_data(text, NULL), g_bytes_get_size(text)) : NULL;
}

static bool is_readable(const char *path)
{
    struct stat status;
    int failure = access(path, R_OK) != 0 || stat(path, &status) != 0 ? errno
                  : S_ISDIR(status.st_mode)                           ? EISDIR
                                                                      : 0;
    if (failure) {
        diagnose_error(NULL, 0, "cannot read %s: %s", path, g_strerror(failure));
    }
    return !failure;
}

static GBytes *compile(struct source *source)
{
    if (source->kind == INPUT_FORTRAN) {
        return mpi_wrappers_redirect(fortran_compile(source));
    }
    if (source->request->goal == GOAL_PREPROCESS) {
        return preprocessed_text(source);
    }
    if (source->kind == INPUT_CXX && source->unit.side == SIDE_SLAVE) {
        diagnose_error(source->unit.path, 0,
                       "C++ runs only on the master; compile slave code as C, with sw5cc -slave");
        return NULL;
    }
    bool is_assembly = source->unit.language == LANGUAGE_ASSEMBLY;
    return mpi_wrappers_redirect(is_assembly ? compile_assembly(source) : compile_c(source));
}

GBytes *source_compile(const struct request *request, const struct input *input, enum side side)
{
    bool is_assembly = input->kind == INPUT_ASSEMBLY || input->kind == INPUT_RAW_ASSEMBLY;
    enum language c_language = input->kind == INPUT_CXX ? LANGUAGE_CXX : LANGUAGE_C;
    struct source source = {
        .request = request,
        .kind = input->kind,
        .file = g_str_equal(input->text, "-") ? copy_standard_input() : input->text,
        .unit =
            {
                .path = input->text,
                .side = side,
                .language = is_assembly ? LANGUAGE_ASSEMBLY : c_language,
                .optimisation = request->optimisation,
                .chip = request->target.chip,
                .cpu = request->target.cpu,
                .fused = request->target.fused,
                .target_note = request->target.note,
            },
    };
    if (!source.file || (!process_is_rehearsal() && !is_readable(source.file))) {
        return NULL;
    }
    g_autoptr(GBytes) result = compile(&source);
    bool may_have_regions =
        request->tool->traits & TRAIT_OPENACC && request->goal > GOAL_SYNTAX && !is_assembly;
    return result && may_have_regions ? openacc_mark(&source, result) : g_steal_pointer(&result);
}

#include "compiler/driver/compile/compile.h"

#include "compiler/diagnostic.h"
#include "compiler/driver/compile/coverage_files.h"
#include "compiler/driver/compile/dialect.h"
#include "compiler/driver/compile/editor.h"
#include "compiler/driver/compile/either_chip.h"
#include "compiler/driver/compile/fortran.h"
#include "compiler/driver/compile/full_width.h"
#include "compiler/driver/compile/gnu.h"
#include "compiler/driver/compile/listing.h"
#include "compiler/driver/compile/mpi_differences.h"
#include "compiler/driver/compile/openacc.h"
#include "compiler/driver/compile/openacc_regions.h"
#include "compiler/driver/compile/preprocess.h"
#include "compiler/driver/compile/retry_flags.h"
#include "compiler/driver/messages.h"
#include "compiler/driver/note.h"
#include "compiler/driver/scratch.h"
#include "compiler/driver/words.h"
#include "compiler/front/front.h"
#include "compiler/front/shifts.h"
#include "compiler/lower/lower.h"
#include "text/file.h"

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
    return process_is_dry_run() ? g_bytes_new(NULL, 0) : lower_unit(&source->unit, input);
}

/* clang has refused the source, so try gcc: on the source as it is, and then on `retried`, which has the
 * retry flags and may be NULL. If gcc refuses too, the user sees clang's messages. */
static GBytes *fall_back_to_gcc(const struct source *source, const struct source *retried,
                                const char *diagnostics)
{
    if (mpi_handles_explain(source, diagnostics)) {
        return NULL;
    }
    const char *first = strstr(diagnostics, "error: ");
    bool was_run = !strstr(diagnostics, "cannot run " SWEMU_CLANG);
    GBytes *object = NULL;
    if (first && was_run && source->unit.side == SIDE_MASTER) {
        object = gnu_compile(source);
        object = !object && retried ? gnu_compile(retried) : object;
    }
    if (!object) {
        fputs(diagnostics, stderr);
        EACH_ENTRY (path, unused, source->user_files) {
            full_width_explain(path, source->unit.language, diagnostics);
        }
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
    GPtrArray *command = words_of(SWEMU_CLANG);
    words_add_list(command, dialect);
    words_add_vector(command, lower_clang_flags(&source->unit));
    words_add(command, "-g", "-undef", "-emit-llvm", "-c", "-o", "-", "-x",
              source->unit.language == LANGUAGE_CXX ? "c++-cpp-output" : "cpp-output", "-", NULL);
    return command;
}

/* The dialect, with clang's warnings about shifts switched on whatever the user's flags say. */
static GPtrArray *with_shift_warnings(const GPtrArray *dialect)
{
    GPtrArray *flags = words_new();
    for (guint i = 0; i < dialect->len; i++) {
        if (!g_str_equal(dialect->pdata[i], "-w")) {
            words_add(flags, dialect->pdata[i], NULL);
        }
    }
    words_add(flags, SHIFT_WARNINGS "overflow", SHIFT_WARNINGS "negative", "-fdiagnostics-show-option", NULL);
    return flags;
}

/* Fixes up the preprocessed text in place, and compiles it. Returns false if front/ has refused it. */
static bool emit_bitcode(const struct source *source, GString *text, struct outcome *bitcode)
{
    g_autoptr(GPtrArray) dialect = words_new();
    dialect_add_flags(source->request, source->unit.language, dialect);
    dialect_adjust_to_text(source->unit.chip, text->str, dialect);
    g_autoptr(GPtrArray) warning_dialect = with_shift_warnings(dialect);
    if (!process_is_dry_run() && !front_fix(&source->unit, words_vector(warning_dialect), text)) {
        return false;
    }
    g_autoptr(GPtrArray) first_command = clang_command(source, warning_dialect);
    *bitcode = process_run(first_command, text);
    bool has_wide_shift = strstr(bitcode->errors->str, SHIFT_WARNINGS);
    if (has_wide_shift && !fix_shifts(&source->unit, words_vector(warning_dialect), text)) {
        return false;
    }
    if (has_wide_shift || (source->request->quiet && !bitcode->succeeded)) {
        g_autoptr(GPtrArray) command = clang_command(source, dialect);
        outcome_clear(bitcode);
        *bitcode = process_run(command, text);
    } else if (source->request->quiet) {
        g_string_truncate(bitcode->errors, 0);
    }
    return true;
}

/* If it is clang that refuses the source, its messages are left in `diagnostics`, and not printed; and if the
 * source got through the preprocessor, its text is left in `refused`. */
static GBytes *try_clang(const struct source *source, GString *diagnostics, GString *refused)
{
    g_string_truncate(diagnostics, 0);
    process_prestart_clang(); /* that takes as long as preprocessing does, so the two overlap */
    g_auto(Outcome) text = preprocess(source);
    if (!text.succeeded) {
        g_string_assign(diagnostics, text.errors->str);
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
    g_auto(Outcome) bitcode = {0};
    if (!emit_bitcode(source, text.output, &bitcode)) {
        return NULL;
    }
    g_string_prepend(bitcode.errors, text.errors->str);
    if (!bitcode.succeeded) {
        g_string_assign(diagnostics, bitcode.errors->str);
        g_string_assign(refused, text.output->str);
        return NULL;
    }
    fputs(bitcode.errors->str, stderr);
    g_autoptr(GBytes) module = take_output(&bitcode);
    return lower(source, module);
}

static GBytes *compile_c(const struct source *source)
{
    g_autoptr(GPtrArray) preprocessor_flags = words_copy(source->request->preprocessor_flags);
    g_autoptr(GPtrArray) c_flags = words_copy(source->request->c_flags);
    struct request request = *source->request;
    request.preprocessor_flags = preprocessor_flags;
    request.c_flags = c_flags;
    struct source attempt = *source;
    attempt.request = &request;

    g_autoptr(GString) diagnostics = g_string_new(NULL);
    g_autoptr(GString) refused = g_string_new(NULL);
    GBytes *object = try_clang(&attempt, diagnostics, refused);
    bool is_cxx = source->unit.language == LANGUAGE_CXX;
    bool has_retried = refused->len &&
                       retry_flags_from_tokens(&source->unit, refused, is_cxx ? preprocessor_flags : c_flags);
    if (has_retried) {
        object = try_clang(&attempt, diagnostics, refused);
    }
    if (is_cxx && refused->len && diagnostics->len) {
        /* The added headers must not bring errors of their own to the user. */
        g_autoptr(GString) with_headers = g_string_new(NULL);
        retry_flags_add_cxx_headers(preprocessor_flags);
        if (source->unit.side == SIDE_SLAVE) {
            /* GCC carries an explicit instantiation out at the end of the file, and so sees later names. */
            words_add(c_flags, "-fdelayed-template-parsing", NULL);
        }
        object = try_clang(&attempt, with_headers, refused);
        has_retried = true;
        if (messages_count_errors(with_headers->str) < messages_count_errors(diagnostics->str)) {
            g_string_assign(diagnostics, with_headers->str);
        }
    }
    process_cancel_prestart();
    return diagnostics->len ? fall_back_to_gcc(source, has_retried ? &attempt : NULL, diagnostics->str)
                            : object;
}

static GBytes *preprocessed_text(const struct source *source)
{
    g_auto(Outcome) text = preprocess(source);
    fputs(text.errors->str, stderr);
    return text.succeeded ? take_output(&text) : NULL;
}

static GBytes *compile_assembly(struct source *source)
{
    struct text file = text_read(source->file, TEXT_TO_PARSE);
    if (!file.start) {
        diagnose_error(NULL, 0, "cannot read %s: %s", source->file, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GBytes) raw = g_bytes_new_take(file.start, file.bytes);
    const char *characters = file.start;
    if (listing_recognise(characters)) {
        return listing_read(source->unit.path, characters);
    }
    if (source->unit.chip == &sw26010pro) {
        diagnose_error(
            source->unit.path, 0,
            "assembly files are not supported on the SW26010-Pro; use C, with simd.h or inline assembly");
        return NULL;
    }
    if (!source->request->side_given && strstr(characters, ".text1")) {
        source->unit.side = SIDE_SLAVE;
    }
    g_autofree char *note = note_write(source->request, source->unit.side);
    source->unit.target_note = g_intern_string(note);
    g_autoptr(GBytes) text = source->kind == INPUT_ASSEMBLY ? preprocessed_text(source) : g_bytes_ref(raw);
    return text ? lower(source, text) : NULL;
}

/* The preprocessor may need to read its input twice. */
static const char *copy_standard_input(void)
{
    g_autoptr(GBytes) text = scratch_read("/dev/stdin");
    return text ? scratch_save("stdin", text) : NULL;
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
        return mpi_redirect_calls(fortran_compile(source));
    }
    if (source->request->goal == GOAL_PREPROCESS) {
        return preprocessed_text(source);
    }
    if (source->kind == INPUT_CXX && source->unit.side == SIDE_SLAVE && source->unit.chip == &sw26010) {
        diagnose_error(source->unit.path, 0,
                       "C++ runs only on the master; compile slave code as C, with sw5cc -slave");
        return NULL;
    }
    bool is_assembly = source->unit.language == LANGUAGE_ASSEMBLY;
    return mpi_redirect_calls(is_assembly ? compile_assembly(source) : compile_c(source));
}

/* Completes the unit for the request's chip, and compiles it. */
static GBytes *compile_for_chip(const struct source *original)
{
    struct source source = *original;
    struct request request = *source.request;
    g_autofree char *note = note_write(&request, source.unit.side);
    if (request.target.chip == &sw26010pro) {
        request.target.fused &= !request.never_fuses;
    }
    /* More alignment does no harm if the link should choose the SW26010 after all. */
    if (request.target.chip == &sw26010pro || !request.target.is_chip_settled) {
        source.unit.data_alignment = request.data_alignment;
    }
    source.request = &request;
    source.unit.chip = request.target.chip;
    source.unit.fused = request.target.fused;
    source.unit.target_note = note;
    g_autoptr(GBytes) result = compile(&source);
    if (result || request.target.is_chip_settled) {
        editor_show_to_bear(&source);
    }
    bool may_have_regions = request.tool->traits & TRAIT_OPENACC && request.goal > GOAL_SYNTAX &&
                            source.unit.language != LANGUAGE_ASSEMBLY;
    return result && may_have_regions ? openacc_mark(&source, result) : g_steal_pointer(&result);
}

GBytes *compile_source(const struct request *request, const struct input *input, enum side side)
{
    bool is_assembly = input->kind == INPUT_ASSEMBLY || input->kind == INPUT_RAW_ASSEMBLY;
    enum language c_language = input->kind == INPUT_CXX ? LANGUAGE_CXX : LANGUAGE_C;
    g_autoptr(GHashTable) user_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct source source = {
        .request = request,
        .user_files = user_files,
        .kind = input->kind,
        .file = g_str_equal(input->text, "-") ? copy_standard_input() : input->text,
        .unit =
            {
                .path = input->text,
                .side = side,
                .language = is_assembly                    ? LANGUAGE_ASSEMBLY
                            : input->kind == INPUT_FORTRAN ? LANGUAGE_FORTRAN
                                                           : c_language,
                .optimisation = request->optimisation,
                .cpu = request->target.cpu,
                .sanitizers = request->sanitizers,
                .is_for_library = request->target.is_for_library,
            },
    };
    if (!source.file || (!process_is_dry_run() && !is_readable(source.file))) {
        return NULL;
    }
    g_hash_table_add(user_files, g_strdup(source.file));
    bool is_settled = request->target.is_chip_settled || process_is_dry_run();
    source.unit.coverage = coverage_new(request, input->text);
    g_autoptr(GBytes) result =
        is_settled ? compile_for_chip(&source) : either_chip_compile(&source, compile_for_chip);
    bool is_whole = result && coverage_publish(source.unit.coverage);
    g_clear_pointer(&source.unit.coverage, coverage_free);
    return is_whole ? g_steal_pointer(&result) : NULL;
}

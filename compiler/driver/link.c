#include "compiler/driver/link.h"

#include "compiler/diagnostic.h"
#include "compiler/driver/glue.h"
#include "compiler/driver/libraries.h"
#include "compiler/driver/link_errors.h"
#include "compiler/driver/partial_link.h"
#include "compiler/driver/scratch.h"
#include "compiler/driver/source.h"
#include "compiler/driver/words.h"
#include "compiler/lower/lower.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool add_source(const struct request *request, const struct input *input, struct survey *survey,
                       GPtrArray *command)
{
    g_autoptr(GBytes) object = source_compile(request, input, request->side);
    if (!object) {
        return false;
    }
    g_autofree char *name = request_output(request, input->text, ".o");
    const char *path = scratch_file(name, g_bytes_get_data(object, NULL), g_bytes_get_size(object));
    words_add(command, path, NULL);
    return survey_add(survey, path, input->text);
}

static bool pass_over_absent_file(const struct request *request, const char *path)
{
    enum library_fate fate = libraries_judge_path(path);
    if (fate != LIBRARY_ORDINARY) {
        return fate == LIBRARY_BUILT_IN;
    }
    /* Published Makefiles hold flags that have lost their dash, and the vendor's compiler ignores them. */
    if (!strchr(path, '=') && strpbrk(path, "./")) {
        diagnose_error(NULL, 0, "cannot read %s: %s", path, g_strerror(ENOENT));
        return false;
    }
    if (!request->quiet) {
        diagnose_warning(NULL, 0, "ignoring '%s', which is neither a file nor a flag", path);
    }
    return true;
}

static bool add_file(const struct request *request, const char *path, struct survey *survey,
                     GPtrArray *command)
{
    if (access(path, R_OK) != 0 && !process_is_rehearsal()) {
        if (errno == ENOENT) {
            return pass_over_absent_file(request, path);
        }
        diagnose_error(NULL, 0, "cannot read %s: %s", path, g_strerror(errno));
        return false;
    }
    /* A rule that links $^ may bring its headers along. */
    if (g_str_has_suffix(path, ".h")) {
        return true;
    }
    /* Behind -Xlinker, gcc does not compile a file whose suffix it happens to know. */
    words_add(command, "-Xlinker", path, NULL);
    return survey_add(survey, path, path);
}

static bool add_library(const struct request *request, const char *name, struct survey *survey,
                        GPtrArray *command)
{
    enum library_fate fate = libraries_judge(name);
    if (fate != LIBRARY_ORDINARY) {
        return fate == LIBRARY_BUILT_IN;
    }
    words_add_printf(command, "-l%s", name);
    g_autofree char *archive = libraries_find_archive(request, name);
    return !archive || survey_add(survey, archive, archive);
}

static bool add_inputs(const struct request *request, struct survey *survey, GPtrArray *command)
{
    for (const char *const *folder = words_vector(request->library_folders); *folder; folder++) {
        words_add_printf(command, "-L%s", *folder);
    }
    bool succeeded = true;
    for (guint i = 0; i < request->inputs->len; i++) {
        const struct input *input = &g_array_index(request->inputs, struct input, i);
        if (input_is_source(input)) {
            succeeded &= add_source(request, input, survey, command);
        } else if (input->kind == INPUT_FILE) {
            succeeded &= add_file(request, input->text, survey, command);
        } else if (input->kind == INPUT_LIBRARY) {
            succeeded &= add_library(request, input->text, survey, command);
        } else {
            words_add(command, "-Xlinker", input->text, NULL);
            succeeded &= input->text[0] == '-' || survey_add(survey, input->text, input->text);
        }
    }
    return succeeded;
}

/* The vendor's MPI wrappers pass -zmuldefs, and programs have come to need it. */
static void tolerate_duplicates(const struct request *request, const struct survey *survey,
                                GPtrArray *command)
{
    words_add(command, "-Wl,--allow-multiple-definition", NULL);
    for (guint i = 0; i < survey->names->len && !request->quiet; i++) {
        const struct name *name = survey->names->pdata[i];
        if (name->second_definer && !g_str_has_prefix(name->text, "swemu")) {
            diagnose_warning(name->second_definer, 0,
                             "'%s' is defined in %s too, and that definition is used", name->text,
                             name->definer);
        }
    }
}

static bool add_program_flags(const struct request *request, struct survey *survey, GPtrArray *command)
{
    g_autofree char *runtime = tool_file(GLUE_RUNTIME);
    survey_add_runtime(survey, runtime);
    if (request->tool->traits & TRAIT_MPI) {
        tolerate_duplicates(request, survey, command);
    }
    /* Lazy binding would save the vector registers on a slave's stack. */
    words_add(command, "-pie", "-Wl,-z,now", "-Wl,--no-whole-archive", "-Wl,-Bdynamic", NULL);
    return glue_add(request, survey, command) && libraries_add_system(request, survey, command);
}

static bool link_with_survey(const struct request *request, struct survey *survey)
{
    bool is_program = request->goal == GOAL_PROGRAM;
    const char *result = scratch_path("linked");
    g_autoptr(GPtrArray) command = words_new();
    words_add(command, "gcc", "-fno-use-linker-plugin", "-o", result, NULL);
    words_add(command, is_program ? "-Wl,--as-needed" : "-r", is_program ? NULL : "-nostdlib", NULL);
    if (!add_inputs(request, survey, command) ||
        (is_program && !add_program_flags(request, survey, command))) {
        return false;
    }
    g_auto(Outcome) outcome = process_run(command, NULL);
    fputs(outcome.output->str, stdout);
    scratch_hide_paths(outcome.errors);
    link_errors_report(survey, outcome.errors->str);
    if (!outcome.succeeded || process_is_rehearsal()) {
        return outcome.succeeded;
    }
    if (is_program ? !lower_check_budget(result) : !partial_link_mend(result)) {
        return false;
    }
    g_autoptr(GBytes) linked = scratch_read(result);
    return linked &&
           scratch_publish(request->output ? request->output : "a.out", linked, is_program ? 0777 : 0666);
}

bool link_inputs(const struct request *request)
{
    struct survey survey;
    survey_start(&survey);
    bool succeeded = link_with_survey(request, &survey);
    survey_clear(&survey);
    return succeeded;
}

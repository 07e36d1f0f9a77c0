#include "compiler/driver/mpi_wrappers.h"

#include "compiler/driver/generated.h"
#include "compiler/driver/scratch.h"
#include "compiler/driver/words.h"
#include "master/mpi/call.h"

#include <string.h>

/* The last of these spellings is that of -fno-underscoring. */
static const char *const calls[] = {
#define SECTIONS CALLS_ALL
#define CALL(c, fortran, ...) \
    "MPI_" #c, "mpi_" #fortran "_", "mpi_" #fortran "__", "mpi_" #fortran "_f08_", "mpi_" #fortran,
#include "master/mpi/table.h"
#undef CALL
    NULL,
};

static bool has_wrapper(const char *name)
{
    if (g_str_has_prefix(name, "__wrap_") || g_str_has_prefix(name, "__real_")) {
        name += strlen("__wrap_");
    }
    name += g_str_has_prefix(name, "PMPI_") || g_str_has_prefix(name, "pmpi_");
    return g_ascii_strncasecmp(name, "mpi_", strlen("mpi_")) == 0 && g_strv_contains(calls, name);
}

static void add_renaming(const struct symbol *symbol, void *command)
{
    /* A variable may well be called mpi_test. */
    bool may_be_variable = g_str_has_prefix(symbol->name, "mpi_") && !g_str_has_suffix(symbol->name, "_") &&
                           !symbol->is_function && !symbol->uses.is_called;
    if (!may_be_variable && has_wrapper(symbol->name)) {
        words_add_printf(command, "--redefine-sym=%s=%s" MPI_WRAPPER_SUFFIX, symbol->name, symbol->name);
    }
}

GBytes *mpi_wrappers_redirect(GBytes *object)
{
    gsize bytes = 0;
    const void *data = object ? g_bytes_get_data(object, &bytes) : NULL;
    if (!data ||
        (!memmem(data, bytes, "MPI_", strlen("MPI_")) && !memmem(data, bytes, "mpi_", strlen("mpi_")))) {
        return object;
    }
    const char *path = scratch_file("mpi.o", data, bytes);
    g_autoptr(GPtrArray) command = words_new();
    words_add(command, "objcopy", NULL);
    object_read(path,
                &(struct object_reader){.symbol = add_renaming, .wants_uses = true, .context = command});
    if (command->len == 1) {
        return object;
    }
    g_bytes_unref(object);
    words_add(command, path, NULL);
    return process_run_aloud(command) ? scratch_read(path) : NULL;
}

/* A __wrap_MPI_Send that we compiled has been renamed with the calls that it wraps. */
static bool is_wrapped_by_program(const struct survey *survey, const char *name)
{
    g_autofree char *renamed = g_strconcat("__wrap_", name, MPI_WRAPPER_SUFFIX, NULL);
    return survey_definer(survey, renamed);
}

bool mpi_wrappers_bypass(const struct survey *survey, const char *name)
{
    g_autofree char *plain = g_strconcat("__wrap_", name, NULL);
    return is_wrapped_by_program(survey, name) && !survey_definer(survey, plain);
}

/* A profiling library from the host's compiler may be an archive, which the linker has passed by the time
 * that our wrappers ask for its MPI_Send. */
static void keep_host_definitions(const struct survey *survey, GPtrArray *command)
{
    for (guint i = 0; i < survey->names->len; i++) {
        const struct name *name = survey->names->pdata[i];
        if (!survey_is_missing(name) || !g_str_has_suffix(name->text, MPI_WRAPPER_SUFFIX)) {
            continue;
        }
        g_autofree char *plain = g_strndup(name->text, strlen(name->text) - strlen(MPI_WRAPPER_SUFFIX));
        if (survey_definer(survey, plain)) {
            words_add_printf(command, "-Wl,--undefined=%s", plain);
        }
    }
}

/* The objects of MPI's C++ bindings are made in Open MPI's own library, whose virtual methods call it
 * directly. The methods are inline, so a program that makes one object of each class has copies, which take
 * their place. */
static bool add_cxx_methods(const struct request *request, const struct survey *survey, GPtrArray *command)
{
    static const char text[] =
        "#include <mpi.h>\n"
        "void swemu_mpi_classes(void **made) {\n"
        "    *made++ = new MPI::Intracomm; *made++ = new MPI::Intercomm; *made++ = new MPI::Cartcomm;\n"
        "    *made++ = new MPI::Graphcomm; *made++ = new MPI::Group; *made++ = new MPI::Win;\n"
        "    *made++ = new MPI::Request; *made++ = new MPI::Prequest; *made++ = new MPI::Grequest;\n"
        "}\n";
    const struct name *world = survey_find(survey, "_ZN3MPI10COMM_WORLDE");
    const struct name *self = survey_find(survey, "_ZN3MPI9COMM_SELFE");
    if (!(world && survey_is_missing(world)) && !(self && survey_is_missing(self))) {
        return true;
    }
    return generated_compile(request, INPUT_CXX, SIDE_MASTER, text, command);
}

bool mpi_wrappers_link(const struct request *request, const struct survey *survey, GPtrArray *wrapped,
                       GPtrArray *command)
{
    for (const char *const *name = words_vector(wrapped); *name; name++) {
        if (is_wrapped_by_program(survey, *name)) {
            words_add_printf(command, "-Wl,--wrap=%s" MPI_WRAPPER_SUFFIX, *name);
        }
    }
    keep_host_definitions(survey, command);
    if (!add_cxx_methods(request, survey, command)) {
        return false;
    }
    g_autofree char *archive = tool_file("libmpi_wrappers.a");
    words_add(command, archive, NULL);
    return true;
}

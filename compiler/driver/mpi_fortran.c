#include "compiler/driver/mpi_fortran.h"

#include "compiler/diagnostic.h"
#include "compiler/driver/scratch.h"
#include "compiler/driver/words.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Each value is minus this digit. */
static const struct {
    const char *name;
    char in_open_mpi, on_machine;
} constants[] = {
    {"MPI_PROC_NULL", '2', '1'},
    {"MPI_ANY_SOURCE", '1', '2'},
    {"MPI_ROOT", '4', '3'},
};

static struct {
    const char *name;
    char *original;
} files[] = {{.name = "mpif-constants.h"},
             {.name = "mpi.mod"},
             {.name = "mpi_f08.mod"},
             {.name = "mpi_f08_types.mod"}};

/* A module is text under gzip. gfortran too reads it with zlib, and so takes a copy that is not compressed.
 */
static GString *read_text(const char *path)
{
    GString *text = g_string_new(NULL);
    gzFile file = gzopen(path, "rbe");
    char buffer[1 << 16];
    for (int bytes; file && (bytes = gzread(file, buffer, sizeof buffer)) > 0;) {
        g_string_append_len(text, buffer, bytes);
    }
    gzclose(file);
    return text;
}

/* The header has (MPI_ROOT=-4). A module has 'mpi_root', then its attributes and type, then '-4'. */
static char *find_digit(GString *text, const char *name, bool is_module)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *start = is_module ? g_strdup_printf("'%s'", lower) : g_strdup_printf("(%s=", name);
    char *found = strstr(text->str, start);
    char *value = found ? strstr(found, is_module ? "'-" : "=-") : NULL;
    return value && value[2] && !g_ascii_isdigit(value[3]) ? value + 2 : NULL;
}

static void write_copy(const char *original, const char *name)
{
    g_autoptr(GString) text = read_text(original);
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
        char *digit = find_digit(text, constants[i].name, g_str_has_suffix(name, ".mod"));
        if (!digit || *digit != constants[i].in_open_mpi) {
            diagnose_warning(original, 0, "swemu does not find %s here, so programs cannot use this file",
                             constants[i].name);
            g_string_assign(text, "swemu cannot use this file of Open MPI\n");
            break;
        }
        *digit = constants[i].on_machine;
    }
    const char *written = scratch_file(name, text->str, text->len);
    g_autofree char *copy = g_build_filename(scratch_folder(), name, NULL);
    if (rename(written, copy) != 0) {
        diagnose_error(NULL, 0, "cannot write %s: %s", copy, g_strerror(errno));
        exit(EXIT_FAILURE);
    }
}

const char *mpi_fortran_copy(GPtrArray *folders)
{
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        for (const char *const *folder = words_vector(folders); *folder && !files[i].original; folder++) {
            g_autofree char *path = g_build_filename(*folder, files[i].name, NULL);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
                write_copy(path, files[i].name);
                files[i].original = g_steal_pointer(&path);
            }
        }
    }
    return scratch_folder();
}

static void restore_paths(GString *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        if (files[i].original) {
            g_autofree char *copy = g_build_filename(scratch_folder(), files[i].name, NULL);
            g_string_replace(text, copy, files[i].original, 0);
        }
    }
}

void mpi_fortran_restore_paths(GString *output, const char *rule)
{
    restore_paths(output);
    g_autofree char *contents = NULL;
    if (rule && g_file_get_contents(rule, &contents, NULL, NULL)) {
        g_autoptr(GString) text = g_string_new(contents);
        restore_paths(text);
        rename(scratch_file("rule.d", text->str, text->len), rule);
    }
}

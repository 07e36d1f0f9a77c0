/* Copies Open MPI's Fortran header and modules, with the machine's numbers for the special ranks. */
#include "compiler/driver/compile/mpi_differences.h"

#include "compiler/diagnostic.h"
#include "compiler/driver/compile/fortran_text.h"
#include "compiler/driver/compile/make_rule.h"
#include "compiler/driver/include_folders.h"
#include "compiler/driver/open_mpi.h"
#include "compiler/driver/scratch.h"
#include "compiler/driver/words.h"
#include "compiler/regex.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* The special ranks. Each one's value is negative, and has this one digit. */
static const struct {
    const char *name;
    char in_open_mpi, on_machine;
} constants[] = {
    {"MPI_PROC_NULL", '2', '1'},
    {"MPI_ANY_SOURCE", '1', '2'},
    {"MPI_ROOT", '4', '3'},
};

static const char *const own_files[] = {"mpif-constants.h", "mpi.mod", "mpi_f08.mod", "mpi_f08_types.mod",
                                        NULL};

static GPtrArray *originals; /* the paths of the files that have been copied */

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

/* The header has (MPI_ROOT=-4). A module has 'mpi_root', the module that declared it, its attributes and
 * type, and then '-4'. Unless a module has all of mpif.h, a constant that it declares itself is not Open
 * MPI's. */
static char *find_digit(GString *text, const char *name, bool is_module)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *start = is_module ? g_strdup_printf("'%s'", lower) : g_strdup_printf("(%s", name);
    char *found = strstr(text->str, start);
    if (!found) {
        return NULL;
    }
    found += strlen(start);
    const char *pattern = !is_module ? "\\s*=\\s*-(\\d)\\s*\\)"
                          : strstr(text->str, "'ompi_major_version'")
                              ? "\\s+'\\w+'\\s+''[^']*PARAMETER[^']*'-(\\d)'"
                              : "\\s+'mpi(?:_f08_types)?'\\s+''[^']*PARAMETER[^']*'-(\\d)'";
    g_autoptr(GMatchInfo) match = regex_match(pattern, G_REGEX_ANCHORED, found);
    int offset;
    return g_match_info_matches(match) && g_match_info_fetch_pos(match, 1, &offset, NULL) ? found + offset
                                                                                          : NULL;
}

/* Returns how many constants it has changed. */
static size_t renumber(GString *text, bool is_module)
{
    size_t changed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
        char *digit = find_digit(text, constants[i].name, is_module);
        if (digit && *digit == constants[i].in_open_mpi) {
            *digit = constants[i].on_machine;
            changed++;
        }
    }
    return changed;
}

static void copy_if_needed(const char *folder, const char *name)
{
    g_autofree char *original = g_build_filename(folder, name, NULL);
    g_autoptr(GString) text = read_text(original);
    size_t changed = renumber(text, g_str_has_suffix(name, ".mod"));
    if (changed < G_N_ELEMENTS(constants) && g_strv_contains(own_files, name) && mpi_owns_folder(folder)) {
        diagnose_warning(original, 0,
                         "swemu cannot renumber MPI_PROC_NULL here, so programs cannot use this file");
        g_string_assign(text, "swemu cannot use this file of Open MPI\n");
    } else if (!changed) {
        return;
    }
    const char *written = scratch_file(name, text->str, text->len);
    g_autofree char *copy = g_build_filename(scratch_folder(), name, NULL);
    if (rename(written, copy) != 0) {
        diagnose_error(NULL, 0, "cannot write %s: %s", copy, g_strerror(errno));
        exit(EXIT_FAILURE);
    }
    words_add(originals, original, NULL);
}

static void add_used_modules(const char *text, GPtrArray *names)
{
    g_autoptr(GPtrArray) modules = fortran_text_used_modules(text);
    EACH_POINTER (const char *, module, modules) {
        g_autofree char *name = g_strconcat(module, ".mod", NULL);
        if (!words_contain(names, name)) {
            words_add(names, name, NULL);
        }
    }
}

static void copy_first_found(const char *name, GPtrArray *command)
{
    for (const char *const *word = words_vector(command); *word; word++) {
        const char *folder = include_folder_at(word);
        g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
        if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            copy_if_needed(folder, name);
            return;
        }
    }
}

static char *copy_of(const char *original)
{
    g_autofree char *name = g_path_get_basename(original);
    return g_build_filename(scratch_folder(), name, NULL);
}

void mpi_fortran_add_copies(const char *text, GPtrArray *command)
{
    /* Those of an earlier source may be out of date. */
    for (guint i = 0; originals && i < originals->len; i++) {
        g_autofree char *copy = copy_of(originals->pdata[i]);
        remove(copy);
    }
    g_clear_pointer(&originals, g_ptr_array_unref);
    originals = words_new();
    g_autoptr(GPtrArray) names = words_new();
    words_add_vector(names, own_files);
    add_used_modules(text, names);
    EACH_POINTER (const char *, name, names) {
        copy_first_found(name, command);
    }
    if (originals->len) {
        g_ptr_array_insert(command, 1, g_strconcat("-I", scratch_folder(), NULL));
        words_add_printf(command, "-fdebug-prefix-map=%s=mpi", scratch_folder());
    }
}

void mpi_fortran_restore_paths(GString *output, const char *rule)
{
    EACH_POINTER (const char *, original, originals) {
        g_autofree char *copy = copy_of(original);
        g_string_replace(output, copy, original, 0);
        make_rule_replace_path(rule, copy, original);
    }
}

#include "compiler/driver/open_mpi.h"

#include "compiler/driver/mpi_fortran.h"
#include "compiler/driver/process.h"
#include "compiler/driver/words.h"

static const char *const wrappers[] = {[ROLE_C] = "mpicc", [ROLE_CXX] = "mpicxx", [ROLE_FORTRAN] = "mpif90"};

/* Another installation of swemu may be on PATH too, and the two would ask each other for ever. */
static bool is_ours(const char *folder)
{
    g_autofree char *driver = g_build_filename(folder, "sw5cc", NULL);
    return g_file_test(driver, G_FILE_TEST_EXISTS);
}

static bool ask_wrapper(const char *wrapper, const char *question, GPtrArray *answer)
{
    if (!g_file_test(wrapper, G_FILE_TEST_IS_EXECUTABLE)) {
        return false;
    }
    g_autoptr(GPtrArray) command = words_new();
    words_add(command, wrapper, question, NULL);
    g_auto(Outcome) outcome = process_query(command);
    g_auto(GStrv) words = NULL;
    if (outcome.succeeded && g_shell_parse_argv(outcome.output->str, NULL, &words, NULL)) {
        words_add_vector(answer, (const char *const *)words);
    }
    return outcome.succeeded;
}

bool mpi_ask(enum role language, const char *question, GPtrArray *answer)
{
    /* The second is Debian's name for it when another MPI is the default. */
    static const char *const suffixes[] = {"", ".openmpi"};
    const char *search_path = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(search_path ? search_path : "/usr/bin", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        for (size_t i = 0; **folder && i < G_N_ELEMENTS(suffixes) && !is_ours(*folder); i++) {
            g_autofree char *wrapper = g_strconcat(*folder, "/", wrappers[language], suffixes[i], NULL);
            if (ask_wrapper(wrapper, question, answer)) {
                return true;
            }
        }
    }
    return false;
}

/* NULL if there is no Open MPI. */
static GPtrArray *include_folders(enum role language)
{
    static GPtrArray *folders[G_N_ELEMENTS(wrappers)];
    static bool was_asked[G_N_ELEMENTS(wrappers)];
    g_autoptr(GPtrArray) answer = words_new();
    if (!was_asked[language] && mpi_ask(language, "--showme:compile", answer)) {
        folders[language] = words_new();
    }
    was_asked[language] = true;
    for (const char *const *word = words_vector(answer); *word; word++) {
        if (g_str_has_prefix(*word, "-I")) {
            words_add(folders[language], *word + 2, NULL);
        }
    }
    return folders[language];
}

/* Where the user's own -I first names a folder of Open MPI's, or -1. */
static int find_own_mention(GPtrArray *command)
{
    static const char *const signs[] = {"mpif-constants.h", "mpi_portable_platform.h", "mpi_ext.mod"};
    const char *const *words = words_vector(command);
    for (int i = 0; words[i]; i++) {
        const char *folder = g_str_equal(words[i], "-I") || g_str_equal(words[i], "-isystem") ? words[i + 1]
                             : g_str_has_prefix(words[i], "-I")                               ? words[i] + 2
                                                                                              : NULL;
        for (size_t k = 0; folder && k < G_N_ELEMENTS(signs); k++) {
            g_autofree char *path = g_build_filename(folder, signs[k], NULL);
            if (g_file_test(path, G_FILE_TEST_EXISTS)) {
                return i;
            }
        }
    }
    return -1;
}

void mpi_add_includes(enum role language, const char *flag, GPtrArray *command)
{
    GPtrArray *folders = include_folders(language);
    if (!folders) {
        return;
    }
    /* Ours come before Open MPI's, but after a program's own mpi.h, such as one of stubs. */
    g_autofree char *ours = language == ROLE_FORTRAN ? g_strdup(mpi_fortran_copy(folders)) : tool_file("mpi");
    int mention = find_own_mention(command);
    if (ours && mention >= 0) {
        g_ptr_array_insert(command, mention, g_strconcat("-I", ours, NULL));
    } else if (ours) {
        words_add(command, flag, ours, NULL);
    }
    if (ours && language == ROLE_FORTRAN) {
        words_add_printf(command, "-fdebug-prefix-map=%s=mpi", ours);
    }
    for (const char *const *folder = words_vector(folders); *folder; folder++) {
        words_add(command, flag, *folder, NULL);
    }
}

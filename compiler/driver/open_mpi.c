#include "compiler/driver/open_mpi.h"

#include "compiler/driver/include_folders.h"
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
    g_autoptr(GPtrArray) command = words_of(wrapper, question);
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
    EACH_POINTER (const char *, word, answer) {
        if (g_str_has_prefix(word, "-I")) {
            words_add(folders[language], word + 2, NULL);
        }
    }
    return folders[language];
}

bool mpi_owns_folder(const char *folder)
{
    g_autofree char *header = g_build_filename(folder, "mpi_portable_platform.h", NULL);
    g_autofree char *module = g_build_filename(folder, "mpi_ext.mod", NULL);
    return g_file_test(header, G_FILE_TEST_EXISTS) || g_file_test(module, G_FILE_TEST_EXISTS);
}

/* Our mpi.h comes after a program's own, such as one of stubs, but before Open MPI's, even if the user's
 * flags name its folder. */
static void add_own_header(const char *flag, GPtrArray *command)
{
    g_autofree char *ours = tool_file("mpi");
    const char *const *words = words_vector(command);
    for (int i = 0; words[i]; i++) {
        const char *folder = include_folder_at(words + i);
        if (folder && mpi_owns_folder(folder)) {
            g_ptr_array_insert(command, i, g_strconcat("-I", ours, NULL));
            return;
        }
    }
    words_add(command, flag, ours, NULL);
}

void mpi_add_includes(enum role language, const char *flag, GPtrArray *command)
{
    GPtrArray *folders = include_folders(language);
    if (!folders) {
        return;
    }
    if (language != ROLE_FORTRAN) {
        add_own_header(flag, command);
    }
    EACH_POINTER (const char *, folder, folders) {
        words_add(command, flag, folder, NULL);
    }
}

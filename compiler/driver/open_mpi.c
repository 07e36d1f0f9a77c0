#include "compiler/driver/open_mpi.h"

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

void mpi_add_includes(enum role language, const char *flag, GPtrArray *command)
{
    static GPtrArray *answers[G_N_ELEMENTS(wrappers)];
    if (!answers[language]) {
        answers[language] = words_new();
        mpi_ask(language, "--showme:compile", answers[language]);
    }
    for (const char *const *word = words_vector(answers[language]); *word; word++) {
        if (g_str_has_prefix(*word, "-I")) {
            words_add(command, flag, *word + 2, NULL);
        }
    }
}

#include "compiler/driver/include_folders.h"

#include "compiler/driver/words.h"

#include <sys/stat.h>

const char *include_folder_at(const char *const *word)
{
    if (g_str_equal(*word, "-I") || g_str_equal(*word, "-isystem")) {
        return word[1];
    }
    return g_str_has_prefix(*word, "-I") ? *word + 2 : NULL;
}

static bool is_working_folder(const char *folder)
{
    struct stat named;
    struct stat working;
    return stat(folder, &named) == 0 && stat(".", &working) == 0 && named.st_dev == working.st_dev &&
           named.st_ino == working.st_ino;
}

static bool names_working_folder(const char *const *words)
{
    bool names = false;
    for (; *words && !names; words++) {
        const char *folder = include_folder_at(words);
        g_auto(GStrv) passed_on = g_str_has_prefix(*words, "-Wp,") ? g_strsplit(*words, ",", -1) : NULL;
        names = passed_on ? names_working_folder((const char *const *)passed_on)
                          : folder && is_working_folder(folder);
    }
    return names;
}

/* Both clang and gcc ignore an -I whose folder is also a system folder, as that of -idirafter is. */
void include_folders_add_working(GPtrArray *command)
{
    g_auto(GStrv) path = g_strsplit(g_getenv("CPATH") ? g_getenv("CPATH") : "", ":", -1);
    for (char **folder = path; *folder; folder++) {
        if (!**folder || is_working_folder(*folder)) {
            return;
        }
    }
    if (!names_working_folder(words_vector(command))) {
        words_add(command, "-idirafter", ".", NULL);
    }
}

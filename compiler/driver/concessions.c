#include "compiler/driver/concessions.h"

#include "compiler/driver/words.h"

static const struct {
    enum language language;
    const char *complaint; /* a regular expression */
    bool is_for_preprocessor;
    const char *flags; /* in which \1 is what the expression has captured */
} concessions[] = {
    /* A variable called index or log, in a file that does not include the header of that function. */
    {LANGUAGE_C, "redefinition of '(\\w+)' as different kind of symbol", false, "-fno-builtin-\\1"},
    /* The machine's C++ headers bring these along. */
    {LANGUAGE_CXX,
     "undeclared identifier|unknown type name|no template named|in namespace 'std'|neither visible in the",
     true,
     "-include algorithm -include climits -include cstdio -include cstdlib -include cstring -include memory "
     "-include stdint.h -include unistd.h"},
    /* mpi.h within extern "C". */
    {LANGUAGE_CXX, "templates must have C\\+\\+ linkage", true, "-DOMPI_SKIP_MPICXX"},
};

bool concessions_find(enum language language, const char *complaints, GPtrArray *preprocessor_flags,
                      GPtrArray *c_flags)
{
    g_autoptr(GPtrArray) made = words_new();
    for (size_t i = 0; i < G_N_ELEMENTS(concessions); i++) {
        if (concessions[i].language != language) {
            continue;
        }
        g_autoptr(GRegex) regex = g_regex_new(concessions[i].complaint, G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(regex, complaints, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *line = g_match_info_expand_references(match, concessions[i].flags, NULL);
            if (!words_contain(made, line)) {
                words_add(made, line, NULL);
                words_add_split(concessions[i].is_for_preprocessor ? preprocessor_flags : c_flags, line, " ");
            }
        }
    }
    return made->len > 0;
}

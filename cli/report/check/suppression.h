/* Suppression files, which list findings to leave out by kind and place. Users keep these files, so every
 * version of the format must stay readable; docs/ci.md describes it. */
#ifndef SWEMU_CLI_REPORT_CHECK_SUPPRESSION_H
#define SWEMU_CLI_REPORT_CHECK_SUPPRESSION_H

#include "abi/finding.h"

#include <glib.h>

struct suppression {
    enum kind kind; /* KIND_COUNT for any */
    char *pattern;
    bool of_function;
    unsigned first_line;
    unsigned last_line;
    unsigned own_line; /* in the suppression file */
    bool used;
};

/* Takes what text_read gives. Returns an array of struct suppression; or NULL, with a message in `problem`
 * that begins with the line's number. */
GArray *suppressions_parse(const char *text, size_t bytes, char **problem);

/* Marks every entry that matches as used. */
bool suppressions_match(GArray *suppressions, const struct finding *finding);

#endif

#include "engine/openacc.h"

#include "engine/options.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

void swemu_openacc_source(const char *path)
{
    const char *folder = option_text(OPTION_RESULTS);
    if (!folder) {
        return;
    }
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/" OPENACC_RECORD, folder);
    /* The stream's buffer makes this one write, so the ranks' paths do not mix. */
    FILE *record = fopen(name, "ae");
    if (record) {
        fwrite(path, strlen(path) + 1, 1, record);
        fclose(record);
    }
}

#include "cli/lines.h"

#include <string.h>

static void skip(struct lines *lines, const char *prefix)
{
    size_t bytes = strlen(prefix);
    bool found = (size_t)(lines->end - lines->next) >= bytes && memcmp(lines->next, prefix, bytes) == 0;
    lines->next += found ? bytes : 0;
}

struct lines lines_of(const char *text, size_t bytes)
{
    struct lines lines = {text, text + bytes};
    skip(&lines, "\xef\xbb\xbf");
    return lines;
}

bool lines_take(struct lines *lines, const char **line, size_t *bytes)
{
    *line = lines->next;
    while (lines->next < lines->end && *lines->next != '\n' && *lines->next != '\r') {
        lines->next++;
    }
    *bytes = (size_t)(lines->next - *line);
    skip(lines, "\r");
    skip(lines, "\n");
    return lines->next > *line;
}

/* The lines of a file that a user has saved, on any system. They end in LF, CRLF or CR, and a byte order mark
 * is not part of the first. The text must outlast its reader. */
#ifndef SWEMU_CLI_LINES_H
#define SWEMU_CLI_LINES_H

#include <stdbool.h>
#include <stddef.h>

/* What is still to be read. */
struct lines {
    const char *next;
    const char *end;
};

struct lines lines_of(const char *text, size_t bytes);

/* Gives the next line without its end, or returns false. It may hold NUL bytes. */
bool lines_take(struct lines *lines, const char **line, size_t *bytes);

#endif

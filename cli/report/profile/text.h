/* Text for people. Every string that these return lasts as long as the process. */
#ifndef SWEMU_CLI_REPORT_PROFILE_TEXT_H
#define SWEMU_CLI_REPORT_PROFILE_TEXT_H

#include "cli/report/profile/summary.h"

/* A name, a path or a line as valid UTF-8. Other bytes are read as GB18030, as in Sunway sources. */
const char *text_valid(const char *bytes);

/* The same, without the control characters that a terminal would obey. */
const char *text_harmless(const char *bytes);

const char *text_format(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *text_time(const struct chip *chip, double ticks); /* "1.23 ms" */
const char *text_count(uint64_t count);                       /* "1,234" */
const char *text_amount(uint64_t count, const char *noun);    /* "1 call", "1,234 calls" */
const char *text_file(const char *path);         /* relative to the current folder, if it is inside */
const char *text_place(struct profile_place at); /* "slave.c:12" */

/* The lines of a source file as UTF-8; none if it cannot be read. */
const GPtrArray *source_lines(const char *path);
const char *source_line(struct profile_place at); /* without blanks at its ends; "" if there is none */

/* Prints "swemu: error: ..." */
void text_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif

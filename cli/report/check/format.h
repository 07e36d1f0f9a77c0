/* The forms of a report. Paths and names may hold any bytes, so each writer makes them valid for its format.
 * The caller checks the stream for errors. */
#ifndef SWEMU_CLI_REPORT_CHECK_FORMAT_H
#define SWEMU_CLI_REPORT_CHECK_FORMAT_H

#include "cli/report/check/verdict.h"

void write_text(const struct verdict *verdict, FILE *stream);
void write_json(const struct verdict *verdict, FILE *stream);
void write_junit(const struct verdict *verdict, FILE *stream);
void write_sarif(const struct verdict *verdict, FILE *stream);

/* The last line of the text form. */
void write_summary(const struct verdict *verdict, FILE *stream);

#endif

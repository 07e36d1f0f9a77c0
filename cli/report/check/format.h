/* The forms of a report. Paths and names may hold any bytes, so each writer makes them valid for its format.
 * The caller checks the stream for errors. */
#ifndef SWEMU_CLI_REPORT_CHECK_FORMAT_H
#define SWEMU_CLI_REPORT_CHECK_FORMAT_H

#include "cli/report/check/results.h"

void write_text(const struct check_results *results, FILE *stream);
void write_json(const struct check_results *results, FILE *stream);
void write_junit(const struct check_results *results, FILE *stream);
void write_sarif(const struct check_results *results, FILE *stream);

/* The last line of the text form. */
void write_summary(const struct check_results *results, FILE *stream);

#endif

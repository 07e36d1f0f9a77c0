/* The report's output formats. None changes the summary, and the caller frees any text that they return. */
#ifndef SWEMU_CLI_REPORT_PROFILE_FORMATS_H
#define SWEMU_CLI_REPORT_PROFILE_FORMATS_H

#include "cli/report/profile/summary.h"

void terminal_print(const struct summary *summary, FILE *stream);

/* The JSON report, with at most so many kernels, and lines of each. */
json_t *document_of(const struct summary *summary, unsigned most_kernels, unsigned most_lines);

/* These return a file's whole text. */
char *json_text(json_t *value, size_t flags); /* and release the value */
char *document_text(const struct summary *summary);
char *page_text(const struct summary *summary);
char *trace_text(const struct summary *summary);

/* What limits a kernel, and what its figures leave out, as a new array of sentences. */
json_t *kernel_notes(const struct kernel_summary *kernel);

#endif

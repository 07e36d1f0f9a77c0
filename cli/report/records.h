/* Reads the records that a command's processes have left. abi/record.h has the format. */
#ifndef SWEMU_CLI_REPORT_RECORDS_H
#define SWEMU_CLI_REPORT_RECORDS_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

struct record {
    int rank;
    const char *program; /* "" if the record does not say */
    json_t *lines;       /* an array of the complete lines after the first */
    bool is_truncated;   /* the process was killed, or the disk was full, in the middle of a line */
    bool is_foreign;     /* another version of swemu wrote it, and `lines` is empty */
};

/* Visits each record of the tool, by rising rank, and frees it afterwards. Stops at a file that cannot be
 * read. `error` may be NULL. */
typedef void record_visitor(const struct record *record, void *context);
bool records_read(const char *results_dir, const char *tool, record_visitor *visit, void *context,
                  GError **error);

/* An object's member, or "" or 0 if it has none. The text is the bytes that were written, interned. */
const char *record_get_text(const json_t *object, const char *key);
uint64_t record_get_number(const json_t *object, const char *key);

#endif

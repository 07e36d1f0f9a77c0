/* Reads the records that profiled processes leave, and merges them into a summary. */
#ifndef SWEMU_CLI_REPORT_PROFILE_MERGE_H
#define SWEMU_CLI_REPORT_PROFILE_MERGE_H

#include "cli/report/profile/summary.h"

struct summary *summary_read(const char *results_dir);
void summary_free(struct summary *summary);

/* A record's string as the bytes that it stands for, interned. */
const char *record_bytes(const json_t *text);
uint64_t record_number(const json_t *array, size_t index);
struct source_line record_place(const json_t *object);

/* A record's lists end with a null. */
#define RECORD_EACH(item, list)                                                                         \
    for (size_t item##_index = 0; ((item) = json_array_get(list, item##_index)) && !json_is_null(item); \
         item##_index++)

#endif

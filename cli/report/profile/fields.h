/* Reads the values that only profile records have: bare arrays, and places. */
#ifndef SWEMU_CLI_REPORT_PROFILE_FIELDS_H
#define SWEMU_CLI_REPORT_PROFILE_FIELDS_H

#include "cli/report/profile/summary.h"
#include "cli/report/records.h"

/* An array's element, or 0 or "" if it has none. */
uint64_t record_number(const json_t *array, size_t index);
const char *record_text(const json_t *array, size_t index);

struct profile_place record_place(const json_t *object); /* from its members "file" and "line" */

/* Declares `item` as each element of a JSON array in turn. Use it once for a name in a block. */
#define RECORD_EACH(item, array) \
    const json_t *item;          \
    for (size_t item##_index = 0; ((item) = json_array_get(array, item##_index)); item##_index++)

#endif

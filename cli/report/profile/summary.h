/* The records of all processes, merged by kernel. Times are ticks; a kernel's are summed over its calls on
 * all ranks and groups. Strings are valid UTF-8, except for `path`. */
#ifndef SWEMU_CLI_REPORT_PROFILE_SUMMARY_H
#define SWEMU_CLI_REPORT_PROFILE_SUMMARY_H

#include "abi/profile_record.h"
#include "chip/chip.h"
#include "chip/sw26010_costs.h"

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

#define PEAK_GIGAFLOPS (CHIP_CORES * PEAK_FLOPS_PER_CYCLE * sw26010.clock_mhz / 1000.0)

struct source_line {
    const char *path; /* interned; "" if unknown */
    unsigned number;
};

struct line_summary {
    struct source_line at;
    uint64_t of[COUNT_KINDS];
};

struct rank_time {
    int rank;
    ticks_t time;
};

struct kernel_summary {
    const char *program;
    const char *name;
    struct source_line spawn;
    bool
        uncosted; /* sw5cc did not compile some of its code, of which only transfers and waits are modelled */
    uint64_t totals[TOTAL_KINDS];
    uint64_t counts[COUNT_KINDS];
    ticks_t shortest;
    ticks_t longest;
    ticks_t spent[CHIP_CORES][STATE_COUNT];
    GPtrArray *lines; /* the costliest first */
    GArray *ranks;    /* of struct rank_time */

    uint64_t ldm_bytes;
    json_t *objects; /* at that peak */

    json_t *timeline; /* of the slowest call that has one, or NULL */
    int timeline_rank;
    ticks_t timeline_length;
    GArray *timeline_sites; /* of struct source_line */
};

struct call_summary {
    const struct kernel_summary *kernel;
    int rank;
    int group;
    ticks_t start;
    ticks_t length;
};

struct summary {
    GPtrArray *kernels; /* the costliest first */
    GArray *calls;      /* the first few */
    GPtrArray *notes;   /* on what the profile leaves out */
    unsigned processes;
    unsigned unreadable; /* records */
    uint64_t call_count;
    ticks_t time;
};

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

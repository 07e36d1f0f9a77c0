#include "abi/openacc.h"

#include "abi/options.h"
#include "abi/record.h"
#include "engine/core.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void swemu_openacc_source(const char *path)
{
    static struct record_writer record;
    const char *folder = option_text(OPTION_RESULTS);
    if (folder && (record.file || record_create(&record, folder, OPENACC_RECORD, process_rank()))) {
        record_begin_line(&record);
        record_put_text(&record, "source", path);
        record_end_line(&record);
    }
}

struct saved {
    struct saved *earlier;
    size_t bytes;
    char value[];
};

static _Thread_local struct saved *latest;

void swemu_save_(const void *variable, const unsigned long *bytes)
{
    size_t size = variable ? *bytes : 0; /* Fortran's may be unallocated */
    struct saved *saved = malloc(sizeof *saved + size);
    if (!saved) {
        perror("swemu: cannot copy a variable of an OpenACC region");
        exit(EXIT_FAILURE);
    }
    saved->earlier = latest;
    saved->bytes = size;
    if (size) {
        memcpy(saved->value, variable, size);
    }
    latest = saved;
}

void swemu_restore_(void *variable)
{
    struct saved *saved = latest;
    /* A constant is in memory that cannot be written. */
    if (variable && memcmp(variable, saved->value, saved->bytes) != 0) {
        memcpy(variable, saved->value, saved->bytes);
    }
    latest = saved->earlier;
    free(saved);
}

#include "abi/record.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool record_create(struct record_writer *record, const char *folder, const char *tool, int rank)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%07d-%010d-XXXXXX.%s", folder, rank, (int)getpid(), tool);
    int descriptor = mkostemps(path, (int)strlen(tool) + 1, O_CLOEXEC);
    record->file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!record->file) {
        return false;
    }
    record_begin_line(record);
    record_put_number(record, "version", RECORD_VERSION);
    record_put_number(record, "rank", rank);
    record_put_text(record, "program", program_invocation_short_name);
    return record_end_line(record);
}

void record_begin_line(struct record_writer *record)
{
    flockfile(record->file);
    record->needs_comma = false;
    record_open(record, NULL, '{');
}

bool record_end_line(struct record_writer *record)
{
    fputs("}\n", record->file);
    bool written = fflush(record->file) == 0 && !ferror(record->file);
    funlockfile(record->file);
    return written;
}

static void begin_value(struct record_writer *record, const char *key)
{
    if (record->needs_comma) {
        fputc(',', record->file);
    }
    if (key) {
        fprintf(record->file, "\"%s\":", key);
    }
    record->needs_comma = true;
}

void record_open(struct record_writer *record, const char *key, char bracket)
{
    begin_value(record, key);
    fputc(bracket, record->file);
    record->needs_comma = false;
}

void record_close(struct record_writer *record, char bracket)
{
    fputc(bracket, record->file);
    record->needs_comma = true;
}

void record_put_text(struct record_writer *record, const char *key, const char *text)
{
    begin_value(record, key);
    fputc('"', record->file);
    for (const unsigned char *at = (const unsigned char *)(text ? text : ""); *at; at++) {
        bool plain = *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\';
        fprintf(record->file, plain ? "%c" : "\\u%04x", *at);
    }
    fputc('"', record->file);
}

void record_put_number(struct record_writer *record, const char *key, uint64_t number)
{
    begin_value(record, key);
    fprintf(record->file, "%" PRId64, (int64_t)number);
}

/* Writes a record: the file that a user's process leaves in SWEMU_RESULTS for the swemu command to read
 * (cli/report/records.h). A record is JSON lines, one object on each. The first line is
 * {"version", "rank", "program"}, and the others are the tool's own. Each line is flushed as it ends, so a
 * process that is killed loses only the line that it was writing.
 *
 * A path need not be UTF-8, so a string holds each byte as the character with that code, as Latin-1 does. */
#ifndef SWEMU_ABI_RECORD_H
#define SWEMU_ABI_RECORD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Raise it when the lines of any tool change. */
enum {
    RECORD_VERSION = 2,
};

struct record_writer {
    FILE *file;
    bool needs_comma;
};

/* Creates a new file with the tool's name in it, and writes the first line. Sets errno if it fails. */
bool record_create(struct record_writer *record, const char *folder, const char *tool, int rank);

/* Other threads wait from the beginning of a line to its end. The end sets errno if a write has failed. */
void record_begin_line(struct record_writer *record);
bool record_end_line(struct record_writer *record);

/* `key` is the member's name, or NULL in an array. `bracket` is '{' or '[', and then '}' or ']'. */
void record_open(struct record_writer *record, const char *key, char bracket);
void record_close(struct record_writer *record, char bracket);

/* A NULL text is written as "". A number is written as signed, since jansson reads no larger one. */
void record_put_text(struct record_writer *record, const char *key, const char *text);
void record_put_number(struct record_writer *record, const char *key, uint64_t number);

#endif

/* The files into which users have a report written. Ask output_refusal before the command runs, so that no
 * long run is wasted. It and output_write return the reason why the file cannot be written, or NULL. */
#ifndef SWEMU_TEXT_OUTPUT_H
#define SWEMU_TEXT_OUTPUT_H

#include <stdbool.h>

/* Leaves the file as it is. */
const char *output_refusal(const char *path);

/* For a run that has produced nothing: whether the file holds an earlier report, which must then stay. If it
 * does, this tells the user. */
bool output_keep_earlier(const char *path);

/* A plain file is replaced whole or not at all. A link, a device such as /dev/stdout, and a file that is not
 * ours to replace are written through. */
const char *output_write(const char *path, const char *text);

#endif

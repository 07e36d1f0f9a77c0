/* The files into which users have a report written. Ask output_refusal before the command runs, so that no
 * long run is wasted. Both functions return the reason why the file cannot be written, or NULL. */
#ifndef SWEMU_CLI_OUTPUT_H
#define SWEMU_CLI_OUTPUT_H

/* Leaves the file as it is. */
const char *output_refusal(const char *path);

/* A plain file is replaced whole or not at all. A link, a device such as /dev/stdout, and a file that is not
 * ours to replace are written through. */
const char *output_write(const char *path, const char *text);

#endif

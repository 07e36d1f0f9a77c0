/* The compiler's own errors and warnings, in the form of any C compiler's. They point at the user's file,
 * never at a temporary one. */
#ifndef SWEMU_COMPILER_DIAGNOSTIC_H
#define SWEMU_COMPILER_DIAGNOSTIC_H

#include <glib.h>

/* Prints "file:line: error: ..." and that source line. With a line of 0 it prints "file: error: ...", and
 * with no file the command's name instead. */
void diagnose_error(const char *file, unsigned line, const char *format, ...) G_GNUC_PRINTF(3, 4);
void diagnose_warning(const char *file, unsigned line, const char *format, ...) G_GNUC_PRINTF(3, 4);
void diagnose_note(const char *file, unsigned line, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif

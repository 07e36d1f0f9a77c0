#include "compiler/diagnostic.h"

#include "compiler/byte_order_mark.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_QUOTED_BYTES = 400
};

/* A line marker can name any file, and reading a pipe or a device might never end. */
static FILE *open_regular(const char *file)
{
    struct stat status;
    if (stat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        return NULL;
    }
    return fopen(file, "re");
}

static void append_printable(GString *message, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, MIN(strcspn(text, "\r\n"), MAX_QUOTED_BYTES));
    for (const char *at = valid + byte_order_mark_bytes(valid, strlen(valid)); *at; at++) {
        g_string_append_c(message, g_ascii_iscntrl(*at) && *at != '\t' ? ' ' : *at);
    }
}

static void quote_line(GString *message, const char *file, unsigned line)
{
    FILE *source = open_regular(file);
    if (!source) {
        return;
    }
    char *text = NULL;
    size_t capacity = 0;
    unsigned lines_read = 0;
    while (lines_read < line && getline(&text, &capacity, source) >= 0) {
        lines_read++;
    }
    if (text && lines_read == line) {
        g_string_append_printf(message, "%5u | ", line);
        append_printable(message, text);
        g_string_append_c(message, '\n');
    }
    free(text);
    fclose(source);
}

/* The message goes out in one write, so that it stays whole under make -j. */
G_GNUC_PRINTF(4, 0)
static void diagnose(const char *severity, const char *file, unsigned line, const char *format,
                     va_list arguments)
{
    g_autoptr(GString) message = g_string_new(file ? file : program_invocation_short_name);
    if (file && line) {
        g_string_append_printf(message, ":%u", line);
    }
    g_string_append_printf(message, ": %s: ", severity);
    g_string_append_vprintf(message, format, arguments);
    g_string_append_c(message, '\n');
    if (file && line) {
        quote_line(message, file, line);
    }
    fputs(message->str, stderr);
}

void diagnose_error(const char *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose("error", file, line, format, arguments);
    va_end(arguments);
}

void diagnose_warning(const char *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose("warning", file, line, format, arguments);
    va_end(arguments);
}

void diagnose_note(const char *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose("note", file, line, format, arguments);
    va_end(arguments);
}

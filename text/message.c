#include "text/message.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    HELP_TEXT_COLUMN = 26,
    HELP_WIDTH = 80,
};

static G_GNUC_PRINTF(2, 0) void say_with(const char *label, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    fprintf(stderr, "%s: %s%s\n", g_get_prgname(), label, text);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_with("", format, arguments);
    va_end(arguments);
}

void die(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_with("error: ", format, arguments);
    va_end(arguments);
    exit(status);
}

void print_help_row(const char *term, const char *text)
{
    int column = printf("  %-*s ", HELP_TEXT_COLUMN - 4, term);
    char **words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        if (column + 1 + strlen(*word) > HELP_WIDTH) {
            column = printf("\n%*s", HELP_TEXT_COLUMN - 1, "") - 1;
        }
        column += printf(" %s", *word);
    }
    putchar('\n');
    g_strfreev(words);
}

int finish_printing(void)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        die(EXIT_FAILURE, "cannot write to standard output: %s", g_strerror(errno));
    }
    return 0;
}

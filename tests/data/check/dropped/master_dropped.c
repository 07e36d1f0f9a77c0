/* The line whose wait a mutant leaves out: see drop_waits.py. */
#include <stdlib.h>

int dropped_line;

__attribute__((constructor)) static void choose_line(void)
{
    const char *text = getenv("DROPPED_LINE");
    dropped_line = text ? atoi(text) : 0;
}

#include "abi/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const struct option_row option_rows[OPTION_COUNT] = {
#define OPTION(id, ...) [OPTION_##id] = {__VA_ARGS__},
#include "abi/option_table.h"
#undef OPTION
};

const char *option_text(enum option_id id)
{
    const char *text = getenv(option_rows[id].variable);
    return text && *text ? text : NULL;
}

static _Noreturn void refuse(enum option_id id, const char *allowed)
{
    const struct option_row *row = &option_rows[id];
    fflush(NULL);
    if (row->flag) {
        fprintf(stderr, "swemu: error: --%s (%s)", row->flag, row->variable);
    } else {
        fprintf(stderr, "swemu: error: %s", row->variable);
    }
    fprintf(stderr, " must be %s, not '%s'\n", allowed, option_text(id));
    _exit(2);
}

long option_number(enum option_id id, long least, long most, long otherwise)
{
    const char *text = option_text(id);
    if (!text) {
        return otherwise;
    }
    char *rest;
    errno = 0;
    long value = strtol(text, &rest, 10);
    if (errno || *rest || value < least || value > most) {
        char allowed[80];
        snprintf(allowed, sizeof allowed, "a whole number from %ld to %ld", least, most);
        refuse(id, allowed);
    }
    return value;
}

int option_choice(enum option_id id, const char *const *words)
{
    const char *text = option_text(id);
    if (!text) {
        return 0;
    }
    char allowed[200] = "one of";
    for (int i = 0; words[i]; i++) {
        if (strcmp(text, words[i]) == 0) {
            return i;
        }
        size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof allowed - used, "%s %s", i ? "," : "", words[i]);
    }
    refuse(id, allowed);
}

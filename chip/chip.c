#include "chip/chip.h"

#include <string.h>

const struct chip *chip_named(const char *name)
{
    static const struct chip *const chips[] = {&sw26010, &sw26010pro};
    for (size_t i = 0; name && i < sizeof chips / sizeof *chips; i++) {
        if (strcmp(chips[i]->name, name) == 0) {
            return chips[i];
        }
    }
    return NULL;
}

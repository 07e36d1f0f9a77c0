/* Makes the runtime that is linked with this folder the SW26010's. */
#include "chip/chip.h"

const struct chip *const this_chip = &sw26010;

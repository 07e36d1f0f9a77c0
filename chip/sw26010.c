/* The chip of TaihuLight. */
#include "chip/chip.h"

const struct chip sw26010 = {
    .name = "sw26010",
    .groups = 4,
    .clock_mhz = 1450,
    .ldm_bytes = 64 * 1024,
    .ldm_reserved_bytes = 128,
    .vector_bytes = 32,
};

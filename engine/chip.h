/* The figures of the SW26010, and the arithmetic of its 8x8 mesh. A set of cores is a uint64_t with bit n for
 * core n. Other code takes these numbers from here, though text for users may quote them. */
#ifndef SWEMU_ENGINE_CHIP_H
#define SWEMU_ENGINE_CHIP_H

#include <stdint.h>

enum {
    CHIP_GROUPS = 4,
    CHIP_SIDE = 8,
    CHIP_CORES = CHIP_SIDE * CHIP_SIDE,
    CHIP_LDM_BYTES = 64 * 1024,
    CHIP_LDM_RESERVED_BYTES = 128, /* the dispatcher's words, below the user's statics */
    CHIP_VECTOR_BYTES = 32,
    CHIP_SEND_BUFFER_MESSAGES = 6,    /* shared by both directions */
    CHIP_RECEIVE_BUFFER_MESSAGES = 4, /* in each direction */
    CHIP_MESSAGE_DEPTH = CHIP_SEND_BUFFER_MESSAGES + CHIP_RECEIVE_BUFFER_MESSAGES,
    CHIP_CLOCK_MHZ = 1450,
};

static inline uint64_t core_bit(int number)
{
    return UINT64_C(1) << number;
}

/* Removes the lowest core from a set that is not empty, and returns it. */
static inline int cores_take(uint64_t *cores)
{
    int number = __builtin_ctzll(*cores);
    *cores &= *cores - 1;
    return number;
}

/* The cores of one row whose columns are set in the 8-bit mask. */
static inline uint64_t cores_in_row(int row, unsigned columns)
{
    return (uint64_t)(columns & 0xff) << (row * CHIP_SIDE);
}

/* The cores of one column whose rows are set in the 8-bit mask. */
static inline uint64_t cores_in_column(int column, unsigned rows)
{
    uint64_t spread = rows & 0xff;
    spread = (spread | spread << 28) & UINT64_C(0x0000000f0000000f);
    spread = (spread | spread << 14) & UINT64_C(0x0003000300030003);
    spread = (spread | spread << 7) & UINT64_C(0x0101010101010101);
    return spread << column;
}

#endif

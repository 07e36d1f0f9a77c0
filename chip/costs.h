/* The constants of the timing model. Each chip's file gives their values and sources, and
 * docs/timing-model.md the formulas that use them. */
#ifndef SWEMU_CHIP_COSTS_H
#define SWEMU_CHIP_COSTS_H

#include "chip/chip.h"

/* Baselines record this. Raise it when a change to the model moves their cycles. */
#define MODEL_REVISION 1

/* Modelled time is fixed-point, in ticks, so that it is the same on every host. */
typedef uint64_t ticks_t;
#define TICKS_PER_CYCLE 16
#define TICKS(cycles) ((ticks_t)(UINT64_C(2) * TICKS_PER_CYCLE * (cycles) + 1) / 2) /* rounded */

/* The classes of instruction that the model tells apart. */
enum operation {
    OPERATION_INTEGER, /* also moves, selects and nop */
    OPERATION_MULTIPLY,
    OPERATION_FLOAT, /* add, subtract or multiply */
    OPERATION_FLOAT_FUSED,
    OPERATION_FLOAT_DIVIDE, /* also square root */
    OPERATION_VECTOR,
    OPERATION_VECTOR_FUSED,
    OPERATION_VECTOR_DIVIDE,
    OPERATION_CONVERT, /* also floating-point comparison */
    OPERATION_PERMUTE, /* shuffle, sign, vector integer and logic */
    OPERATION_LOAD,    /* from LDM */
    OPERATION_STORE,
    OPERATION_BRANCH,   /* also call and return */
    OPERATION_PUT,      /* putr, putc */
    OPERATION_GET,      /* getr, getc */
    OPERATION_LOAD_PUT, /* vldr, vldc, ldder, lddec */
    OPERATION_CONTROL,  /* dma, sync, rcsr, memb, faaw: the runtime adds their time */
    OPERATION_COUNT
};

struct operation_cost {
    enum pipe {
        PIPE_0 = 1,
        PIPE_1 = 2,
        PIPE_ANY = PIPE_0 | PIPE_1
    } pipes;                 /* the pipelines that accept it */
    unsigned latency_cycles; /* until its result can be used */
    unsigned busy_cycles;    /* for which it occupies the divider */
    unsigned flops;
};

struct chip_costs {
    /* The memory controller, which serves one request at a time, in lines. Both sizes are powers of two. */
    size_t line_bytes;
    size_t sector_bytes; /* the least that memory writes without reading first */
    ticks_t request_ticks, line_read_ticks, line_write_ticks;
    ticks_t line_repeat_ticks, sector_merge_ticks, block_split_ticks, ragged_end_ticks;

    /* The path between a core and the controller. */
    ticks_t load_latency_ticks; /* of a transfer too */
    ticks_t store_latency_ticks;
    ticks_t port_line_ticks; /* for one core to send or receive a line */
    ticks_t broadcast_ticks; /* added to the latency of a transfer to many cores */

    /* Synchronisation. A spawn's cost includes its join. */
    ticks_t spawn_ticks, resident_spawn_ticks;
    ticks_t barrier_ticks;                    /* of a row or a column */
    ticks_t message_ticks, message_gap_ticks; /* a register message's latency; the least between two */

    /* Compiled code. */
    struct operation_cost operations[OPERATION_COUNT];
    unsigned loop_branch_cycles, call_cycles, transfer_call_cycles, integer_divide_cycles, math_call_cycles;
    unsigned copy_word_cycles, fill_word_cycles; /* memcpy and memset, for 8 bytes */

    /* The vendor's compiler. */
    unsigned unroll_factor;
    unsigned unroll_operations; /* the most in an unrolled loop */
    unsigned reorder_cycles;    /* how far its scheduler moves an instruction up */

    double peak_gigabytes_per_second; /* of a group; only reports use it */
};

extern const struct chip_costs sw26010_costs;

#endif

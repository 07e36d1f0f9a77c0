/* The constants of the timing model, in cycles, each with its source. chip/sw26010_operations.h has those of
 * single instructions, and docs/timing-model.md the formulas.
 *
 *   fitted    to some of the STREAM logs published with swCandle
 *   recalled  from a paper that was not at hand: XLM is Xu, Lin and Matsuoka, "Benchmarking SW26010 Many-core
 *             Processor"; TM is Xu et al., "Taming the Monster"; "vendor" is training material
 *   guess     no evidence */
#ifndef SWEMU_CHIP_SW26010_COSTS_H
#define SWEMU_CHIP_SW26010_COSTS_H

#include <stdint.h>

/* Baselines remember this. Raise it when a change to the model moves their cycles. */
#define MODEL_REVISION 1

/* Clocks count ticks, so that they are whole numbers, and the same on every host. */
typedef uint64_t ticks_t;
#define TICKS_PER_CYCLE 16
#define TICKS(cycles) ((ticks_t)((cycles)*TICKS_PER_CYCLE + 0.5))

/* clang-format off */

/* The memory controller, which serves one request at a time, in lines. */
#define LINE_BYTES              128    /* recalled: vendor */
#define SECTOR_BYTES            32     /* fitted: the least that memory writes without reading first */
#define REQUEST_CYCLES          4.3    /* fitted: for each transfer */
#define LINE_READ_CYCLES        6.9    /* fitted */
#define LINE_WRITE_CYCLES       10.6   /* fitted */
#define LINE_REPEAT_CYCLES      15.9   /* fitted: more for a block within the line of the one before */
#define SECTOR_MERGE_CYCLES     7.6    /* fitted: more for a sector that is written only in part */
#define BLOCK_SPLIT_CYCLES      28.5   /* fitted: more for a put's block that spans lines, and not whole ones */
#define RAGGED_END_CYCLES       15.4   /* fitted: more for each end of a put that lies inside a line */
#define PEAK_GIGABYTES          34.1   /* recalled: Dongarra's report. Only reports use it */

/* The way between a core and the controller. */
#define MEMORY_LATENCY_CYCLES   220    /* recalled: TM. Of a transfer and of a gld */
#define STORE_LATENCY_CYCLES    110    /* guess: a gst goes one way */
#define PORT_LINE_CYCLES        16     /* fitted: one core moves 8 bytes a cycle */
#define BROADCAST_CYCLES        280    /* fitted: more latency for a transfer to many cores */

/* Cores together. */
#define SPAWN_CYCLES            30000  /* fitted: a spawn and its join */
#define RESIDENT_SPAWN_CYCLES   2000   /* guess: athread_spawn64 and its join */
#define BARRIER_CYCLES          14     /* recalled: vendor. For a row or a column */
#define MESSAGE_CYCLES          7      /* recalled: XLM give 10 to 11, with the get */
#define MESSAGE_GAP_CYCLES      2.33   /* recalled: XLM give 637 GB/s for 32 pairs. Between two arrivals */

/* Compiled code. */
#define PEAK_FLOPS_PER_CYCLE    8      /* recalled: vendor. One vmad of four doubles. Only reports use it */
#define LOOP_BRANCH_CYCLES      1      /* recalled: swDNN's loop of 16 vmad takes 17 cycles */
#define CALL_CYCLES             6      /* guess */
#define ATHREAD_CALL_CYCLES     30     /* guess: athread_get and athread_put pack a descriptor */
#define INTEGER_DIVIDE_CYCLES   50     /* guess: it is a library call */
#define MATH_CALL_CYCLES        400    /* guess: exp, sin and the like keep tables in main memory */
#define COPY_WORD_CYCLES        2      /* guess: memcpy, for 8 bytes */
#define FILL_WORD_CYCLES        1      /* guess: memset, for 8 bytes */
#define UNROLL_TIMES            4      /* recalled: the default of Open64, on which sw5cc is built */
#define UNROLL_OPERATIONS       160    /* guess: the most in an unrolled loop */
#define REORDER_CYCLES          48     /* guess: how far 32 registers let sw5cc move an instruction up */

/* clang-format on */

#endif

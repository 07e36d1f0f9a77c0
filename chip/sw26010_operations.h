/* What a slave core can do, as OPERATION(identifier, pipes, latency, busy, flops): the pipelines that accept
 * it, the cycles until its result can be used, the cycles for which it keeps others of its kind out, and the
 * floating-point operations that it counts for. The sources are those of chip/sw26010_costs.h. */

/* clang-format off */
OPERATION(INTEGER,         PIPE_ANY, 1,  0,  0) /* recalled: TM. Also moves, selects and nop */
OPERATION(MULTIPLY,        PIPE_0,   5,  0,  0) /* guess */
OPERATION(FLOAT,           PIPE_0,   7,  0,  1) /* recalled: XLM, swDNN. Add, subtract or multiply */
OPERATION(FLOAT_FUSED,     PIPE_0,   7,  0,  2)
OPERATION(FLOAT_DIVIDE,    PIPE_0,   34, 30, 1) /* recalled: XLM, TM. Also square root */
OPERATION(VECTOR,          PIPE_0,   7,  0,  4)
OPERATION(VECTOR_FUSED,    PIPE_0,   7,  0,  8)
OPERATION(VECTOR_DIVIDE,   PIPE_0,   34, 30, 4)
OPERATION(CONVERT,         PIPE_0,   7,  0,  0) /* guess. Also floating-point comparison */
OPERATION(PERMUTE,         PIPE_0,   1,  0,  0) /* recalled: TM. Shuffle, sign, vector integer and logic */
OPERATION(LOAD,            PIPE_1,   4,  0,  0) /* recalled: XLM. From LDM */
OPERATION(STORE,           PIPE_1,   1,  0,  0)
OPERATION(BRANCH,          PIPE_1,   1,  0,  0) /* also call and return */
OPERATION(PUT,             PIPE_1,   1,  0,  0) /* putr, putc */
OPERATION(GET,             PIPE_1,   4,  0,  0) /* guess: as a load. getr, getc */
OPERATION(LOAD_PUT,        PIPE_1,   4,  0,  0) /* vldr, vldc, ldder, lddec */
OPERATION(CONTROL,         PIPE_1,   1,  0,  0) /* dma, sync, rcsr, memb, faaw: the runtime adds their time */
/* clang-format on */

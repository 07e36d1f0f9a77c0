/* A round of random transfers, which the master draws and the cores carry out. */
enum {
    CORES = 64,
    REQUESTS = 2, /* of each core in a round */
    WORDS = 12,   /* at most, in a request */
    MEMORY_WORDS = 4 * WORDS
};

enum form {
    RMA_PUT, RMA_IPUT, RMA_GET, RMA_IGET,
    BCAST, IBCAST, BCAST_OTHER,
    ROW_BCAST, ROW_IBCAST, ROW_BCAST_OTHER, ROW_IBCAST_OTHER,
    COL_BCAST, COL_IBCAST, COL_BCAST_OTHER, COL_IBCAST_OTHER,
    ROW_MCAST, ROW_IMCAST, ROW_MCAST_OTHER, ROW_IMCAST_OTHER,
    COL_MCAST, COL_IMCAST, COL_MCAST_OTHER, COL_IMCAST_OTHER,
    GET, IGET, OLD_GET, PUT, IPUT, OLD_PUT,
    DMA_IBCAST, DMA_ROW_IBCAST, DMA_COL_IBCAST, OLD_COL_GET,
    FORMS
};

enum collective {
    RMA_ARRAY, RMA_ROW, RMA_COLUMN, DMA_ARRAY, DMA_ROW, DMA_COLUMN,
    COLLECTIVES
};

struct request {
    int form, words, peer, mask, block, gap;
};

/* What a core ends a round with. Each request has a place of its own in every core. */
struct state {
    int received[CORES][REQUESTS][WORDS];
    int collected[WORDS];
    int local_replies, remote_replies;
};

struct round {
    struct request requests[CORES][REQUESTS];
    int collective, root;
    int sources[CORES][WORDS];
    int input[CORES][MEMORY_WORDS];
    int output[CORES][REQUESTS][MEMORY_WORDS];
    int counts[CORES][2]; /* the local and the remote replies to wait for */
    struct state states[CORES];
};

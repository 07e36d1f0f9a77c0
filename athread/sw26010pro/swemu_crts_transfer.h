/* Part of crts.h: DMA, RMA and their reply words. As on the machine, the calls are macros that cast their
 * pointers and give 0. The destination comes first, except in the RMA calls that name one peer. */
#ifndef SWEMU_PRO_CRTS_TRANSFER_H
#define SWEMU_PRO_CRTS_TRANSFER_H

#ifdef __SWEMU_SLAVE__
typedef volatile int crts_rply_t;
#else
typedef volatile long crts_rply_t;
#endif
typedef volatile long athread_rply_t;

/* Who receives a broadcast: one of the first five, perhaps with the sixth. */
enum {
    SWEMU_TO_ARRAY,
    SWEMU_TO_ROW,
    SWEMU_TO_COLUMN,
    SWEMU_TO_ROWS, /* those in a mask */
    SWEMU_TO_COLUMNS,
    SWEMU_NOT_TO_SENDER = 8
};

/* (ldm, memory, bytes, block bytes, gap between blocks), and then the reply word or the receivers or both */
int swemu_dma_get(void *, void *, int, int, int);
int swemu_dma_put(void *, void *, int, int, int);
int swemu_dma_iget(void *, void *, int, int, int, void *);
int swemu_dma_iput(void *, void *, int, int, int, void *);
int swemu_dma_ibcast(void *, void *, int, int, int, void *, int);
int swemu_dma_bcast_if_first(void *, void *, int, int, int, int);
/* (mode, operation, memory, ldm, bytes, reply word, mask, gap between blocks, block bytes) */
int swemu_dma_request(int, int, void *, void *, int, void *, int, int, int);

/* (local, remote, bytes, peer, remote reply word), and then the local reply word */
int swemu_rma_get(void *, void *, int, int, void *);
int swemu_rma_put(void *, void *, int, int, void *);
int swemu_rma_iget(void *, void *, int, int, void *, void *);
int swemu_rma_iput(void *, void *, int, int, void *, void *);
/* (source, destination, bytes, receivers, mask, remote reply word), and then the local reply word */
int swemu_rma_bcast(void *, void *, int, int, int, void *);
int swemu_rma_ibcast(void *, void *, int, int, int, void *, void *);
/* (source, destination, bytes, receivers, root) */
int swemu_rma_bcast_if_root(void *, void *, int, int, int);

/* (reply word, count, whether the count's type is unsigned) */
int swemu_reply_wait(void *, long, int);
int swemu_transfer_fence(void);

#ifdef __SWEMU_SLAVE__

enum {
    PE_MODE,
    COL_MODE = 2
};
enum {
    DMA_PUT,
    DMA_GET,
    DMA_PUT_P,
    DMA_GET_P,
    DMA_BARRIER = 5,
    ALL_BARRIER
};

/* The parameters of the macros:
 *
 *     _l  in the caller's LDM    _m  in main memory    _p  in the peer's LDM    _d, _s  destination, source
 *     _n  bytes                  _b  block bytes       _g  gap between blocks   _k      mask
 *     _r  local reply word       _q  remote reply word _t  the peer or the root _w      receivers
 */
/* clang-format off */

/* ---- DMA ---- */

#define CRTS_dma_get_stride(_l, _m, _n, _b, _g) swemu_dma_get((void *)(_l), (void *)(_m), _n, _b, _g)
#define CRTS_dma_put_stride(_m, _l, _n, _b, _g) swemu_dma_put((void *)(_l), (void *)(_m), _n, _b, _g)
#define CRTS_dma_iget_stride(_l, _m, _n, _b, _g, _r) \
    swemu_dma_iget((void *)(_l), (void *)(_m), _n, _b, _g, (void *)(_r))
#define CRTS_dma_iput_stride(_m, _l, _n, _b, _g, _r) \
    swemu_dma_iput((void *)(_l), (void *)(_m), _n, _b, _g, (void *)(_r))
#define CRTS_dma_get(_l, _m, _n) CRTS_dma_get_stride(_l, _m, _n, 0, 0)
#define CRTS_dma_put(_m, _l, _n) CRTS_dma_put_stride(_m, _l, _n, 0, 0)
#define CRTS_dma_iget(_l, _m, _n, _r) CRTS_dma_iget_stride(_l, _m, _n, 0, 0, _r)
#define CRTS_dma_iput(_m, _l, _n, _r) CRTS_dma_iput_stride(_m, _l, _n, 0, 0, _r)

#define SWEMU_DMA_IBCAST(_w, _l, _m, _n, _b, _g, _r) \
    swemu_dma_ibcast((void *)(_l), (void *)(_m), _n, _b, _g, (void *)(_r), _w)
#define SWEMU_DMA_COLLECTIVE(_w, _meet, _l, _m, _n, _b, _g) \
    (_meet, swemu_dma_bcast_if_first((void *)(_l), (void *)(_m), _n, _b, _g, _w), _meet)
#define CRTS_dma_ibcast_stride(_l, _m, _n, _b, _g, _r) \
    SWEMU_DMA_IBCAST(SWEMU_TO_ARRAY, _l, _m, _n, _b, _g, _r)
#define CRTS_dma_ibcast(_l, _m, _n, _r) CRTS_dma_ibcast_stride(_l, _m, _n, 0, 0, _r)
#define CRTS_dma_bcast_stride_coll(_l, _m, _n, _b, _g) \
    SWEMU_DMA_COLLECTIVE(SWEMU_TO_ARRAY, CRTS_ssync_array(), _l, _m, _n, _b, _g)
#define CRTS_dma_bcast_coll(_l, _m, _n) CRTS_dma_bcast_stride_coll(_l, _m, _n, 0, 0)
#define CRTS_dma_row_ibcast_stride(_l, _m, _n, _b, _g, _r) \
    SWEMU_DMA_IBCAST(SWEMU_TO_ROW, _l, _m, _n, _b, _g, _r)
#define CRTS_dma_row_ibcast(_l, _m, _n, _r) CRTS_dma_row_ibcast_stride(_l, _m, _n, 0, 0, _r)
#define CRTS_dma_row_bcast_stride_coll(_l, _m, _n, _b, _g) \
    SWEMU_DMA_COLLECTIVE(SWEMU_TO_ROW, CRTS_ssync_row(), _l, _m, _n, _b, _g)
#define CRTS_dma_row_bcast_coll(_l, _m, _n) CRTS_dma_row_bcast_stride_coll(_l, _m, _n, 0, 0)
#define CRTS_dma_col_ibcast_stride(_l, _m, _n, _b, _g, _r) \
    SWEMU_DMA_IBCAST(SWEMU_TO_COLUMN, _l, _m, _n, _b, _g, _r)
#define CRTS_dma_col_ibcast(_l, _m, _n, _r) CRTS_dma_col_ibcast_stride(_l, _m, _n, 0, 0, _r)
#define CRTS_dma_col_bcast_stride_coll(_l, _m, _n, _b, _g) \
    SWEMU_DMA_COLLECTIVE(SWEMU_TO_COLUMN, CRTS_ssync_col(), _l, _m, _n, _b, _g)
#define CRTS_dma_col_bcast_coll(_l, _m, _n) CRTS_dma_col_bcast_stride_coll(_l, _m, _n, 0, 0)

/* The SW26010's calls, which take the source first, and the gap before the block. */
#define __builtin_sw_slave_athread_dma(_mode, _op, _m, _l, _n, _r, _k, _g, _b) \
    swemu_dma_request(_mode, _op, (void *)(_m), (void *)(_l), _n, (void *)(_r), _k, _g, _b)
#define athread_get(_mode, _m, _l, _n, _r, _k, _g, _b) \
    __builtin_sw_slave_athread_dma(_mode, 1, _m, _l, _n, _r, _k, _g, _b)
#define athread_put(_mode, _l, _m, _n, _r, _g, _b) CRTS_dma_iput_stride(_m, _l, _n, _b, _g, _r)

/* ---- RMA ---- */

#define CRTS_rma_put(_l, _n, _t, _p, _q) swemu_rma_put((void *)(_l), (void *)(_p), _n, _t, (void *)(_q))
#define CRTS_rma_iput(_l, _r, _n, _t, _p, _q) \
    swemu_rma_iput((void *)(_l), (void *)(_p), _n, _t, (void *)(_q), (void *)(_r))
#define CRTS_rma_get(_l, _n, _t, _p, _q) swemu_rma_get((void *)(_l), (void *)(_p), _n, _t, (void *)(_q))
#define CRTS_rma_iget(_l, _r, _n, _t, _p, _q) \
    swemu_rma_iget((void *)(_l), (void *)(_p), _n, _t, (void *)(_q), (void *)(_r))

#define SWEMU_RMA_BCAST(_w, _d, _s, _n, _k, _q) \
    swemu_rma_bcast((void *)(_s), (void *)(_d), _n, _w, _k, (void *)(_q))
#define SWEMU_RMA_IBCAST(_w, _d, _s, _n, _r, _k, _q) \
    swemu_rma_ibcast((void *)(_s), (void *)(_d), _n, _w, _k, (void *)(_q), (void *)(_r))
#define SWEMU_RMA_COLLECTIVE(_w, _meet, _d, _s, _n, _t) \
    (_meet, swemu_rma_bcast_if_root((void *)(_s), (void *)(_d), _n, _w, _t), _meet)

#define CRTS_rma_bcast(_d, _s, _n, _q) SWEMU_RMA_BCAST(SWEMU_TO_ARRAY, _d, _s, _n, 0, _q)
#define CRTS_rma_ibcast(_d, _s, _r, _n, _q) SWEMU_RMA_IBCAST(SWEMU_TO_ARRAY, _d, _s, _n, _r, 0, _q)
#define CRTS_rma_bcast_coll(_d, _s, _n, _t) \
    SWEMU_RMA_COLLECTIVE(SWEMU_TO_ARRAY, CRTS_ssync_array(), _d, _s, _n, _t)
#define CRTS_rma_row_bcast(_d, _s, _n, _q) SWEMU_RMA_BCAST(SWEMU_TO_ROW, _d, _s, _n, 0, _q)
#define CRTS_rma_row_ibcast(_d, _s, _n, _r, _q) SWEMU_RMA_IBCAST(SWEMU_TO_ROW, _d, _s, _n, _r, 0, _q)
#define CRTS_rma_row_bcast_coll(_d, _s, _n, _t) \
    SWEMU_RMA_COLLECTIVE(SWEMU_TO_ROW, CRTS_ssync_row(), _d, _s, _n, _t)
#define CRTS_rma_row_mcast(_d, _s, _n, _k, _q) SWEMU_RMA_BCAST(SWEMU_TO_ROWS, _d, _s, _n, _k, _q)
#define CRTS_rma_row_imcast(_d, _s, _n, _r, _k, _q) SWEMU_RMA_IBCAST(SWEMU_TO_ROWS, _d, _s, _n, _r, _k, _q)
#define CRTS_rma_col_bcast(_d, _s, _n, _q) SWEMU_RMA_BCAST(SWEMU_TO_COLUMN, _d, _s, _n, 0, _q)
#define CRTS_rma_col_ibcast(_d, _s, _n, _r, _q) SWEMU_RMA_IBCAST(SWEMU_TO_COLUMN, _d, _s, _n, _r, 0, _q)
#define CRTS_rma_col_bcast_coll(_d, _s, _n, _t) \
    SWEMU_RMA_COLLECTIVE(SWEMU_TO_COLUMN, CRTS_ssync_col(), _d, _s, _n, _t)
#define CRTS_rma_col_mcast(_d, _s, _n, _k, _q) SWEMU_RMA_BCAST(SWEMU_TO_COLUMNS, _d, _s, _n, _k, _q)
#define CRTS_rma_col_imcast(_d, _s, _n, _r, _k, _q) \
    SWEMU_RMA_IBCAST(SWEMU_TO_COLUMNS, _d, _s, _n, _r, _k, _q)

#define CRTS_rma_bcast_other(_d, _s, _n, _q) \
    SWEMU_RMA_BCAST(SWEMU_TO_ARRAY | SWEMU_NOT_TO_SENDER, _d, _s, _n, 0, _q)
#define CRTS_rma_bcast_coll_other(_d, _s, _n, _t) \
    SWEMU_RMA_COLLECTIVE(SWEMU_TO_ARRAY | SWEMU_NOT_TO_SENDER, CRTS_ssync_array(), _d, _s, _n, _t)
#define CRTS_rma_row_bcast_other(_d, _s, _n, _q) \
    SWEMU_RMA_BCAST(SWEMU_TO_ROW | SWEMU_NOT_TO_SENDER, _d, _s, _n, 0, _q)
#define CRTS_rma_row_ibcast_other(_d, _s, _n, _r, _q) \
    SWEMU_RMA_IBCAST(SWEMU_TO_ROW | SWEMU_NOT_TO_SENDER, _d, _s, _n, _r, 0, _q)
#define CRTS_rma_row_bcast_coll_other(_d, _s, _n, _t) \
    SWEMU_RMA_COLLECTIVE(SWEMU_TO_ROW | SWEMU_NOT_TO_SENDER, CRTS_ssync_row(), _d, _s, _n, _t)
#define CRTS_rma_row_mcast_other(_d, _s, _n, _k, _q) \
    SWEMU_RMA_BCAST(SWEMU_TO_ROWS | SWEMU_NOT_TO_SENDER, _d, _s, _n, _k, _q)
#define CRTS_rma_row_imcast_other(_d, _s, _n, _r, _k, _q) \
    SWEMU_RMA_IBCAST(SWEMU_TO_ROWS | SWEMU_NOT_TO_SENDER, _d, _s, _n, _r, _k, _q)
#define CRTS_rma_col_bcast_other(_d, _s, _n, _q) \
    SWEMU_RMA_BCAST(SWEMU_TO_COLUMN | SWEMU_NOT_TO_SENDER, _d, _s, _n, 0, _q)
#define CRTS_rma_col_ibcast_other(_d, _s, _n, _r, _q) \
    SWEMU_RMA_IBCAST(SWEMU_TO_COLUMN | SWEMU_NOT_TO_SENDER, _d, _s, _n, _r, 0, _q)
#define CRTS_rma_col_bcast_coll_other(_d, _s, _n, _t) \
    SWEMU_RMA_COLLECTIVE(SWEMU_TO_COLUMN | SWEMU_NOT_TO_SENDER, CRTS_ssync_col(), _d, _s, _n, _t)
#define CRTS_rma_col_mcast_other(_d, _s, _n, _k, _q) \
    SWEMU_RMA_BCAST(SWEMU_TO_COLUMNS | SWEMU_NOT_TO_SENDER, _d, _s, _n, _k, _q)
#define CRTS_rma_col_imcast_other(_d, _s, _n, _r, _k, _q) \
    SWEMU_RMA_IBCAST(SWEMU_TO_COLUMNS | SWEMU_NOT_TO_SENDER, _d, _s, _n, _r, _k, _q)

/* ---- Waits and fences ---- */

#define CRTS_dma_wait_value(_r, _count) swemu_reply_wait((void *)(_r), _count, (1 ? -1 : (_count)) > 0)
#define CRTS_rma_wait_value(_r, _count) CRTS_dma_wait_value(_r, _count)
#define CRTS_dma_barrier() swemu_transfer_fence()
#define CRTS_dma_all_barrier() swemu_transfer_fence()
#define CRTS_rma_barrier() swemu_transfer_fence()
#define CRTS_rma_all_barrier() swemu_transfer_fence()

/* ---- The other spelling ---- */

#define athread_dma_get_stride CRTS_dma_get_stride
#define athread_dma_put_stride CRTS_dma_put_stride
#define athread_dma_iget_stride CRTS_dma_iget_stride
#define athread_dma_iput_stride CRTS_dma_iput_stride
#define athread_dma_get CRTS_dma_get
#define athread_dma_put CRTS_dma_put
#define athread_dma_iget CRTS_dma_iget
#define athread_dma_iput CRTS_dma_iput
#define athread_dma_ibcast_stride CRTS_dma_ibcast_stride
#define athread_dma_ibcast CRTS_dma_ibcast
#define athread_dma_bcast_stride_coll CRTS_dma_bcast_stride_coll
#define athread_dma_bcast_coll CRTS_dma_bcast_coll
#define athread_dma_row_ibcast_stride CRTS_dma_row_ibcast_stride
#define athread_dma_row_ibcast CRTS_dma_row_ibcast
#define athread_dma_row_bcast_stride_coll CRTS_dma_row_bcast_stride_coll
#define athread_dma_row_bcast_coll CRTS_dma_row_bcast_coll
#define athread_dma_col_ibcast_stride CRTS_dma_col_ibcast_stride
#define athread_dma_col_ibcast CRTS_dma_col_ibcast
#define athread_dma_col_bcast_stride_coll CRTS_dma_col_bcast_stride_coll
#define athread_dma_col_bcast_coll CRTS_dma_col_bcast_coll
#define athread_rma_put CRTS_rma_put
#define athread_rma_iput CRTS_rma_iput
#define athread_rma_get CRTS_rma_get
#define athread_rma_iget CRTS_rma_iget
#define athread_rma_bcast CRTS_rma_bcast
#define athread_rma_ibcast CRTS_rma_ibcast
#define athread_rma_bcast_coll CRTS_rma_bcast_coll
#define athread_rma_row_bcast CRTS_rma_row_bcast
#define athread_rma_row_ibcast CRTS_rma_row_ibcast
#define athread_rma_row_bcast_coll CRTS_rma_row_bcast_coll
#define athread_rma_row_mcast CRTS_rma_row_mcast
#define athread_rma_row_imcast CRTS_rma_row_imcast
#define athread_rma_col_bcast CRTS_rma_col_bcast
#define athread_rma_col_ibcast CRTS_rma_col_ibcast
#define athread_rma_col_bcast_coll CRTS_rma_col_bcast_coll
#define athread_rma_col_mcast CRTS_rma_col_mcast
#define athread_rma_col_imcast CRTS_rma_col_imcast
#define athread_rma_bcast_other CRTS_rma_bcast_other
#define athread_rma_bcast_coll_other CRTS_rma_bcast_coll_other
#define athread_rma_row_bcast_other CRTS_rma_row_bcast_other
#define athread_rma_row_ibcast_other CRTS_rma_row_ibcast_other
#define athread_rma_row_bcast_coll_other CRTS_rma_row_bcast_coll_other
#define athread_rma_row_mcast_other CRTS_rma_row_mcast_other
#define athread_rma_row_imcast_other CRTS_rma_row_imcast_other
#define athread_rma_col_bcast_other CRTS_rma_col_bcast_other
#define athread_rma_col_ibcast_other CRTS_rma_col_ibcast_other
#define athread_rma_col_bcast_coll_other CRTS_rma_col_bcast_coll_other
#define athread_rma_col_mcast_other CRTS_rma_col_mcast_other
#define athread_rma_col_imcast_other CRTS_rma_col_imcast_other
#define athread_dma_wait_value CRTS_dma_wait_value
#define athread_rma_wait_value CRTS_rma_wait_value
#define athread_dma_barrier CRTS_dma_barrier
#define athread_dma_all_barrier CRTS_dma_all_barrier
#define athread_rma_barrier CRTS_rma_barrier
#define athread_rma_all_barrier CRTS_rma_all_barrier
/* clang-format on */

#endif

#endif

/* A core's transfers in flight. Issuing one never changes its reply word: that happens at the core's wait
 * points, one request at each, so that a program sees every count. --dma chooses when the data moves:
 *
 *   default  a get's with its reply; a put's when it is issued, once the requests before it have moved
 *   early    at once
 *   late     when its reply comes, which is only when the core waits for that very word
 *   random   either, and replies come in any order that the fences allow
 *
 * A request with peers raises their reply words as soon as its data has moved to all of them. By default a
 * broadcast moves when a put would.
 *
 * All but dma_serve and dma_recent are for the running core. */
#ifndef SWEMU_DMA_QUEUE_H
#define SWEMU_DMA_QUEUE_H

#include "dma/transfer.h"
#include "engine/events.h"
#include "engine/host/lock.h"

enum {
    DMA_QUEUE_DEPTH = 128,
    DMA_RECENT = 8
};

struct issue_record {
    _Atomic(volatile uint32_t *) reply;
    _Atomic(site_t) site;
    atomic_int bytes;
};

struct dma_queue {
    struct biased_lock lock;
    bool is_polling; /* the last get fetched the same few bytes as the one before */
    bool last_was_rma;
    unsigned idle_turns;
    atomic_uint count;
    unsigned first;
    atomic_uint issued;
    const char *last_source;
    _Atomic uint64_t unserved_peers; /* may lack the data or the reply of a request */
    uint64_t random_state;
    struct issue_record recent[DMA_RECENT];
    struct {
        unsigned issued;
        unsigned count;
        int64_t time;
    } seen; /* at the last look for neglected requests */
    struct transfer transfers[DMA_QUEUE_DEPTH];
};

extern _Thread_local struct dma_queue dma_queue;

void dma_prepare(void);

/* Takes a valid transfer, or a fence. */
void dma_issue(struct transfer *transfer);

static inline bool dma_is_pending(void)
{
    return atomic_load_explicit(&dma_queue.count, memory_order_acquire) != 0;
}

/* At a wait point that reads `word`, which may be NULL: completes one request, if there is one. */
bool dma_poll(const volatile void *word);

/* At a wait point that has no request of its own to complete: now and then, moves the data of the other
 * cores' requests that name this core as a peer. Their issuers may be blocked. */
void dma_ask_peers(void);

void dma_complete_all(enum reply_cause cause);

/* The core is about to wait for other cores. */
void dma_pass_time(void);

/* Completes the requests that use memory which is about to go. */
void dma_settle(const char *start, size_t bytes);

/* On the watchdog: completes the requests of a core that has left them for long. Returns whether it had any.
 */
bool dma_serve(struct core *core, int64_t now);

/* The core's last DMA_RECENT requests, in no order; unused records have no reply word. */
struct issue_record *dma_recent(const struct core *core);

/* In a signal handler: raises the fault if the crash happened while a transfer's data moved. */
void dma_explain_crash(const void *address);

#endif

#include "dma/queue.h"

#include "abi/options.h"
#include "engine/group_table.h"
#include "engine/schedule/serial_lock.h"
#include "engine/slot.h"
#include "ldm/object.h"

#include <limits.h>

enum order {
    ORDER_DEFAULT,
    ORDER_EARLY,
    ORDER_LATE,
    ORDER_RANDOM,
};

enum {
    NEGLECT_NANOSECONDS = 100 * MILLISECOND,
    LARGEST_FLAG_BYTES = 256,
    /* Idle turns between two calls on the peers. In the first two orders a core does not block with requests
     * in flight, so there is little to find. */
    TURNS_TO_ASK = 1024,
    TURNS_TO_ASK_IF_LATE = 8,
    NEGLECT_TURNS =
        1 << 15, /* under a listener: the idle turns of all cores that stand for NEGLECT_NANOSECONDS */
};

_Thread_local struct dma_queue dma_queue;
_Thread_local struct hidden_replies hidden_replies;

static enum order order;
static bool has_remote_replies;
static atomic_bool visitor_lock; /* a queue admits one visitor at a time */
static uint64_t seed;

static _Thread_local struct {
    struct core *issuer;
    const struct transfer *transfer;
} moving;

void dma_prepare(void)
{
    static const char *const names[] = {"default", "early", "late", "random", NULL};
    order = option_choice(OPTION_DMA, names);
    has_remote_replies = this_chip->features & CHIP_HAS_RMA;
    seed = (uint64_t)option_number(OPTION_SEED, 0, LONG_MAX, 1);
}

/* Each core draws from its own stream, so that the choices do not depend on how the cores interleave. */
static unsigned draw(unsigned bound)
{
    uint64_t value =
        dma_queue.random_state++ + (seed * CHIP_CORES + (uint64_t)this_core->number) * 0x632be59bd9b4e019;
    value *= 0x9e3779b97f4a7c15;
    value = (value ^ value >> 31) * 0xd6e8feb86659fd93;
    return (unsigned)(value >> 32) % bound;
}

static struct transfer *entry(struct dma_queue *queue, unsigned index)
{
    return &queue->transfers[(queue->first + index) % DMA_QUEUE_DEPTH];
}

static void raise_atomically(volatile uint32_t *reply)
{
    __atomic_fetch_add(reply, 1, __ATOMIC_RELEASE);
}

/* Out of line, so that a plain DMA saves no registers for it. */
static __attribute__((noinline)) void reply_to_peers(const struct core *core, const struct transfer *transfer)
{
    for (uint64_t peers = transfer->peers & ~core_bit(core->number); peers;) {
        const struct core *peer = core->group->cores[cores_take(&peers)];
        raise_atomically(core_translate(core, transfer->remote_reply, peer));
    }
}

/* Other cores may be raising the same words. */
static void reply_to_issuer(const struct core *core, const struct transfer *transfer)
{
    raise_atomically(transfer->reply);
    if (transfer_is_rma(transfer) && transfer->remote_reply && transfer->peers & core_bit(core->number)) {
        raise_atomically(transfer->remote_reply);
    }
}

static void move(struct core *core, struct transfer *transfer)
{
    if (transfer->moved) {
        return;
    }
    transfer->moved = true;
    RAISE(transfer_moving, core, transfer);
    moving.issuer = core;
    moving.transfer = transfer;
    atomic_signal_fence(memory_order_seq_cst);
    transfer_copy(core, transfer);
    atomic_signal_fence(memory_order_seq_cst);
    moving.transfer = NULL;
    if (transfer->remote_reply) {
        reply_to_peers(core, transfer);
    }
}

/* Moves the data of a request, and first that of the requests before it. */
static inline __attribute__((always_inline)) void move_through(struct core *core, struct dma_queue *queue,
                                                               unsigned last)
{
    unsigned index = last;
    while (index > 0 && (order >= ORDER_LATE || !entry(queue, index - 1)->moved)) {
        index--;
    }
    for (; index <= last; index++) {
        move(core, entry(queue, index));
    }
}

static void complete(struct core *core, struct dma_queue *queue, unsigned index, enum reply_cause cause)
{
    struct transfer *transfer = entry(queue, index);
    if (transfer->op != TRANSFER_FENCE) {
        move(core, transfer);
        if (has_remote_replies) {
            reply_to_issuer(core, transfer);
        } else {
            __atomic_store_n(transfer->reply, *transfer->reply + 1, __ATOMIC_RELEASE);
        }
        RAISE(transfer_replied, core, transfer, cause);
    }
    for (; index > 0; index--) {
        *entry(queue, index) = *entry(queue, index - 1);
    }
    unsigned count = LOAD_RELAXED(queue->count) - 1;
    /* Starting afresh keeps a core that has few requests in flight within a few cache lines. */
    queue->first = count ? queue->first + 1 : 0;
    atomic_store_explicit(&queue->count, count, memory_order_release);
}

static void complete_first(struct core *core, struct dma_queue *queue, unsigned count, enum reply_cause cause)
{
    for (; count > 0 && LOAD_RELAXED(queue->count) > 0; count--) {
        complete(core, queue, 0, cause);
    }
}

/* How many requests, from the oldest, are not behind a fence. */
static unsigned unfenced(void)
{
    unsigned count = 0;
    while (count < LOAD_RELAXED(dma_queue.count) && entry(&dma_queue, count)->op != TRANSFER_FENCE) {
        count++;
    }
    return count;
}

static void remember(const struct transfer *transfer)
{
    unsigned issued = LOAD_RELAXED(dma_queue.issued);
    struct issue_record *record = &dma_queue.recent[issued % DMA_RECENT];
    STORE_RELAXED(record->reply, transfer->reply);
    STORE_RELAXED(record->site, transfer->site);
    STORE_RELAXED(record->bytes, transfer->bytes);
    STORE_RELAXED(dma_queue.issued, issued + 1);
    if (transfer->op == TRANSFER_GET) {
        dma_queue.is_polling =
            transfer->memory == dma_queue.last_source && transfer->bytes <= LARGEST_FLAG_BYTES;
        dma_queue.last_source = transfer->memory;
    }
}

/* One turn for the other cores is enough for a run of RMA requests. */
static bool continues_rma(const struct transfer *transfer)
{
    bool continues = transfer_is_rma(transfer) && dma_queue.last_was_rma && dma_is_pending();
    dma_queue.last_was_rma = transfer_is_rma(transfer);
    return continues;
}

void dma_issue(struct transfer *transfer)
{
    struct core *core = this_core;
    if (transfer->op == TRANSFER_FENCE) {
        RAISE(transfer_fence, core, transfer->site);
        /* The other orders keep to a fence without being told. */
        if (order < ORDER_LATE || !dma_is_pending()) {
            return;
        }
        transfer->moved = true;
    } else {
        RAISE(transfer_issued, core, transfer);
        remember(transfer);
        /* The machine's cores start together, and programs rely on the receivers being about as far on. The
         * checker hears first, and so sees what they do meanwhile. */
        if (transfer->mode != MODE_PE && !continues_rma(transfer)) {
            core_yield();
        }
    }
    biased_lock_acquire(&dma_queue.lock);
    if (LOAD_RELAXED(dma_queue.count) == DMA_QUEUE_DEPTH) {
        complete(core, &dma_queue, 0, REPLY_IN_TIME);
    }
    unsigned last = LOAD_RELAXED(dma_queue.count);
    *entry(&dma_queue, last) = *transfer;
    STORE_RELAXED(dma_queue.count, last + 1);
    if (order == ORDER_EARLY ||
        (order == ORDER_DEFAULT && (transfer->op == TRANSFER_PUT || transfer->mode == MODE_PEERS))) {
        move_through(core, &dma_queue, last);
    } else if (order == ORDER_RANDOM && unfenced() > last && draw(2)) {
        move(core, entry(&dma_queue, last));
    } else if (transfer->peers) {
        STORE_RELAXED(dma_queue.unserved_peers,
                      transfer->peers | (last ? LOAD_RELAXED(dma_queue.unserved_peers) : 0));
    }
    biased_lock_release(&dma_queue.lock);
}

static unsigned choose(const volatile void *word)
{
    unsigned candidates = unfenced();
    if (order == ORDER_RANDOM) {
        return candidates ? draw(candidates) : 0;
    }
    for (unsigned index = 0; index < candidates; index++) {
        const struct transfer *transfer = entry(&dma_queue, index);
        if (transfer->reply == word || (word && transfer->remote_reply == word)) {
            return index;
        }
    }
    return 0;
}

bool dma_poll(const volatile void *word)
{
    if (!dma_is_pending()) {
        return false;
    }
    biased_lock_acquire(&dma_queue.lock);
    if (LOAD_RELAXED(dma_queue.count) > 0) {
        complete(this_core, &dma_queue, order < ORDER_LATE ? 0 : choose(word), REPLY_POLLED);
    }
    biased_lock_release(&dma_queue.lock);
    return true;
}

static bool visit(struct dma_queue *queue)
{
    if (!lock_try(&visitor_lock)) {
        return false;
    }
    bool is_admitted = biased_lock_visit(&queue->lock);
    if (!is_admitted) {
        lock_release(&visitor_lock);
    }
    return is_admitted;
}

static void leave(struct dma_queue *queue)
{
    biased_lock_leave(&queue->lock);
    lock_release(&visitor_lock);
}

/* Serves the oldest request that the running core is a peer of, so that it sees every count. */
static void serve_peer(struct core *issuer, struct dma_queue *queue)
{
    uint64_t own = core_bit(this_core->number);
    for (unsigned index = 0; index < LOAD_RELAXED(queue->count); index++) {
        if (entry(queue, index)->peers & own && !entry(queue, index)->moved) {
            move_through(issuer, queue, index);
            return;
        }
    }
    STORE_RELAXED(queue->unserved_peers, LOAD_RELAXED(queue->unserved_peers) & ~own);
}

/* Completes the requests of a core that has left them alone for long. Returns whether it had any. */
static bool complete_neglected(struct core *core, int64_t now)
{
    struct dma_queue *queue = core_local(core, &dma_queue);
    unsigned count = LOAD_RELAXED(queue->count);
    unsigned issued = LOAD_RELAXED(queue->issued);
    if (count != queue->seen.count || issued != queue->seen.issued) {
        queue->seen.count = count;
        queue->seen.issued = issued;
        queue->seen.time = now;
    }
    if (count > 0 && now - queue->seen.time >= NEGLECT_NANOSECONDS && visit(queue)) {
        complete_first(core, queue, count, REPLY_IN_TIME);
        leave(queue);
    }
    return count > 0;
}

/* Under a listener, the host's time must not decide when data moves. So the cores' idle turns are the clock,
 * and the watchdog steps in only if no core can run. */
static void count_idle_turn(void)
{
    static int64_t turns;
    if (++turns % NEGLECT_TURNS != 0) {
        return;
    }
    EACH_GROUP (group) {
        for (int number = 0; number < CHIP_CORES; number++) {
            complete_neglected(group->cores[number], turns / NEGLECT_TURNS * NEGLECT_NANOSECONDS);
        }
    }
}

void dma_ask_peers(void)
{
    /* Only the last two orders let a core block with requests in flight. */
    if (UNLIKELY(listener) && order >= ORDER_LATE) {
        count_idle_turn();
    }
    if (!has_remote_replies ||
        ++dma_queue.idle_turns < (order < ORDER_LATE ? TURNS_TO_ASK : TURNS_TO_ASK_IF_LATE)) {
        return;
    }
    dma_queue.idle_turns = 0;
    for (int number = 0; number < CHIP_CORES; number++) {
        struct core *issuer = this_core->group->cores[number];
        struct dma_queue *queue = core_translate(this_core, &dma_queue, issuer);
        if (LOAD_RELAXED(queue->count) && LOAD_RELAXED(queue->unserved_peers) & core_bit(this_core->number) &&
            visit(queue)) {
            serve_peer(issuer, queue);
            leave(queue);
        }
    }
}

void dma_complete_all(enum reply_cause cause)
{
    biased_lock_acquire(&dma_queue.lock);
    complete_first(this_core, &dma_queue, DMA_QUEUE_DEPTH, cause);
    biased_lock_release(&dma_queue.lock);
}

void dma_pass_time(void)
{
    if (order < ORDER_LATE || (order == ORDER_RANDOM && draw(2))) {
        dma_complete_all(REPLY_IN_TIME);
    }
}

void dma_settle(const char *start, size_t bytes)
{
    biased_lock_acquire(&dma_queue.lock);
    unsigned count = LOAD_RELAXED(dma_queue.count);
    for (; count > 0; count--) {
        const struct transfer *transfer = entry(&dma_queue, count - 1);
        const char *addresses[] = {transfer->ldm, (const char *)transfer->reply, transfer->memory,
                                   (const char *)transfer->remote_reply};
        bool touches = false;
        for (size_t i = 0; i < sizeof addresses / sizeof *addresses; i++) {
            touches |= (uintptr_t)addresses[i] - (uintptr_t)start < bytes;
        }
        if (touches) {
            break;
        }
    }
    complete_first(this_core, &dma_queue, count, REPLY_FRAME);
    biased_lock_release(&dma_queue.lock);
}

bool dma_serve(struct core *core, int64_t now)
{
    if (!listener) {
        return complete_neglected(core, now);
    }
    struct dma_queue *queue = core_local(core, &dma_queue);
    bool has_requests = LOAD_RELAXED(queue->count) > 0;
    if (has_requests && order >= ORDER_LATE && !group_can_run(core->group) && serial_lock_try()) {
        if (!group_can_run(core->group) && visit(queue)) {
            complete_first(core, queue, DMA_QUEUE_DEPTH, REPLY_IN_TIME);
            leave(queue);
        }
        serial_lock_release();
    }
    return has_requests;
}

struct issue_record *dma_recent(const struct core *core)
{
    return core_local(core, dma_queue.recent);
}

void dma_explain_crash(const void *address)
{
    const struct transfer *transfer = moving.transfer;
    if (transfer) {
        moving.transfer = NULL;
        transfer_unmapped(moving.issuer, transfer, address);
    }
}

/* For a debugger to call on a core's thread. */
DEFINE_CALL(void swemu_debug_transfers(void))
{
    if (!this_core) {
        fprintf(stderr, "this thread is not a slave core\n");
        return;
    }
    unsigned count = LOAD_RELAXED(dma_queue.count);
    fprintf(stderr, "core %d has %u transfer%s in flight\n", this_core->number, count, count == 1 ? "" : "s");
    for (unsigned index = 0; index < count; index++) {
        const struct transfer *transfer = entry(&dma_queue, index);
        struct note note = {site_place(transfer->site), "a fence"};
        char names[3][ADDRESS_NAME_BYTES];
        bool is_get = transfer->op == TRANSFER_GET;
        if (transfer->op != TRANSFER_FENCE) {
            snprintf(note.text, sizeof note.text,
                     "%s%s of %d bytes from %.100s to %.100s, reply word %.100s (now %u)",
                     transfer_is_rma(transfer) ? "RMA " : "", is_get ? "get" : "put", transfer->bytes,
                     address_name(this_core, is_get ? transfer->memory : transfer->ldm, names[0]),
                     address_name(this_core, is_get ? transfer->ldm : transfer->memory, names[1]),
                     address_name(this_core, transfer->reply, names[2]), *transfer->reply);
        }
        note_print(&note, stderr, false);
    }
}

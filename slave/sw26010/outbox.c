/* The sending side of the mesh. The outbox is one run of messages in each direction, from a port's `unsent`
 * to its `next`. Under a listener the ports stay closed, so that each message is a batch of its own,
 * until the core has put the listener's `exact_messages`. */
#include "dma/queue.h"
#include "engine/fault/fault.h"
#include "engine/slot.h"
#include "slave/sw26010/send_buffer.h"

#include <string.h>

enum {
    BROADCAST = 8,
    DIRECTIONS = 2,
    CLOSED = 16, /* a port's destination that no put has */
    KERNELS_COUNTED = 16,
};

/* Where a batch went: the receivers' positions, and its ticket in each one's channel. */
struct delivery {
    uint8_t direction;
    uint8_t receivers;
    uint8_t behind; /* those whose receive buffer was full then */
    unsigned tickets[CHIP_SIDE];
};

struct outbox {
    struct biased_lock lock;
    uint8_t receivers[DIRECTIONS];
    unsigned delivered;
    struct send_buffer *filling[DIRECTIONS];
    struct delivery deliveries[SENDER_BATCHES];    /* the last few */
    const struct swemu_register *seen[DIRECTIONS]; /* by the watchdog */
    /* Under a listener: */
    bool is_batching;
    site_t sites[DIRECTIONS]; /* of the first put of each run */
    struct kernel_count {
        const void *kernel;
        unsigned messages;
    } counts[KERNELS_COUNTED];       /* the latest kernel first */
    struct swemu_register first_put; /* where a port points until it has a send buffer */
};

/* Pointers to a sending core's thread-local state, so that the watchdog can send on its behalf. */
struct sender {
    struct core *core;
    const struct endpoint *endpoint;
    struct swemu_out_port *ports;
    struct outbox *outbox;
};

static _Thread_local struct outbox outbox;

#define SELF (&(struct sender){this_core, &endpoint, swemu_ports.out, &outbox})

static void port_mark(struct swemu_out_port *port, struct swemu_register *unsent, struct swemu_register *next)
{
    __atomic_store_n(&port->unsent, unsent, __ATOMIC_RELAXED);
    __atomic_store_n(&port->next, next, __ATOMIC_RELAXED);
}

void module_init_core(void)
{
    endpoint = endpoint_of(this_core);
    biased_lock_acquire(&outbox.lock);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        swemu_ports.status[direction].state = &own_channel(direction)->state;
        swemu_ports.out[direction].end = &outbox.first_put;
        port_mark(&swemu_ports.out[direction], &outbox.first_put, &outbox.first_put);
    }
    biased_lock_release(&outbox.lock);
}

void module_discard(void)
{
    biased_lock_acquire(&outbox.lock);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        struct swemu_out_port *port = &swemu_ports.out[direction];
        port_mark(port, port->unsent, port->unsent);
        endpoint_set_head(direction, state_head(LOAD_RELAXED(own_channel(direction)->state)));
    }
    biased_lock_release(&outbox.lock);
}

/* ---- Flow control. On the hardware, a message stays in its sender's buffer until it has a place in each
 * receiver's. A plain run counts batches in place of messages, so it waits only where the hardware would.
 * ---- */

/* The full channel that a sender must wait for. */
struct obstacle {
    int direction;
    int position;
    uint64_t state;
};

static inline bool is_beyond_buffer(uint64_t state, unsigned ticket)
{
    unsigned ahead = tickets_between(state_head(state), ticket);
    return ahead >= SW26010_RECEIVE_BUFFER_MESSAGES && ahead < CHANNEL_BATCHES;
}

static inline bool holds_back(const struct sender *sender, unsigned age, struct obstacle *obstacle)
{
    const struct outbox *box = sender->outbox;
    const struct delivery *delivery = &box->deliveries[(box->delivered - age) % SENDER_BATCHES];
    for (unsigned rest = delivery->behind; UNLIKELY(rest); rest &= rest - 1) {
        int position = __builtin_ctz(rest);
        uint64_t state = LOAD_RELAXED(sender->endpoint->lines[delivery->direction][position].state);
        if (is_beyond_buffer(state, delivery->tickets[position])) {
            *obstacle = (struct obstacle){delivery->direction, position, state};
            return true;
        }
    }
    return false;
}

/* Room for that many more batches; if they are not in use, for one message in the hardware's buffer. */
static inline bool lacks_room(const struct sender *sender, unsigned batches, struct obstacle *obstacle)
{
    if (UNLIKELY(listener) && !sender->outbox->is_batching) {
        return holds_back(sender, SW26010_SEND_BUFFER_MESSAGES, obstacle);
    }
    for (unsigned i = 0; i < batches; i++) {
        if (holds_back(sender, SENDER_BATCHES - i, obstacle)) {
            return true;
        }
    }
    return false;
}

static void await_room(struct obstacle *obstacle, site_t site)
{
    if (dma_is_pending()) {
        dma_pass_time();
    }
    _Atomic uint64_t *word = &endpoint.lines[obstacle->direction][obstacle->position].state;
    uint64_t enlisted = obstacle->state | 1U << endpoint.positions[obstacle->direction];
    if (atomic_compare_exchange_strong_explicit(word, &obstacle->state, enlisted, memory_order_acq_rel,
                                                memory_order_relaxed)) {
        channel_await_room(obstacle->direction, obstacle->position, site);
    }
}

/* Returns with the outbox locked. */
static inline void take_room(site_t site)
{
    biased_lock_acquire(&outbox.lock);
    for (struct obstacle obstacle; UNLIKELY(lacks_room(SELF, DIRECTIONS, &obstacle));) {
        biased_lock_release(&outbox.lock);
        await_room(&obstacle, site);
        biased_lock_acquire(&outbox.lock);
    }
}

/* ---- Delivery ---- */

/* Adds the receivers that were blocked to `woken`. */
static inline const struct delivery *reserve_tickets(const struct sender *sender, int direction,
                                                     uint64_t *woken)
{
    struct outbox *box = sender->outbox;
    struct delivery *delivery = &box->deliveries[box->delivered++ % SENDER_BATCHES];
    delivery->direction = (uint8_t)direction;
    delivery->receivers = box->receivers[direction];
    unsigned blocked = 0;
    unsigned behind = 0;
    for (unsigned rest = delivery->receivers; rest; rest &= rest - 1) {
        int position = __builtin_ctz(rest);
        uint64_t state =
            state_add(&sender->endpoint->lines[direction][position].state, UINT64_C(1) << TAIL_SHIFT);
        delivery->tickets[position] = state_tail(state);
        blocked |= (unsigned)receiver_is_blocked(state) << position;
        behind |= (unsigned)is_beyond_buffer(state, state_tail(state)) << position;
    }
    delivery->behind = (uint8_t)behind;
    if (blocked) {
        *woken |= cores_at(sender->core, direction, blocked);
    }
    return delivery;
}

static inline void fill_batches(const struct sender *sender, const struct delivery *delivery,
                                const struct swemu_register *first, const struct swemu_register *end)
{
    struct send_buffer *send_buffer =
        end - first > BATCH_MESSAGES ? sender->outbox->filling[delivery->direction] : NULL;
    if (send_buffer) {
        send_buffer->readers |= delivery->receivers;
    }
    for (unsigned rest = delivery->receivers; rest; rest &= rest - 1) {
        int position = __builtin_ctz(rest);
        unsigned ticket = delivery->tickets[position];
        struct batch *batch =
            &sender->endpoint->lines[delivery->direction][position].batches[ticket % CHANNEL_BATCHES];
        for (int i = 0; i < BATCH_MESSAGES && !send_buffer && first + i < end; i++) {
            batch->messages[i] = first[i];
        }
        if (send_buffer) {
            send_buffer->tickets[position] = ticket;
        }
        batch->first = send_buffer ? first : batch->messages;
        batch->end = batch->first + (end - first);
        atomic_store_explicit(&batch->filled, ticket + 1, memory_order_release);
    }
}

/* Under the outbox's lock, with room. Returns the cores to wake. */
static inline uint64_t deliver(const struct sender *sender, bool is_owner)
{
    const struct delivery *deliveries[DIRECTIONS];
    struct swemu_register *ends[DIRECTIONS];
    uint64_t woken = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        ends[direction] = __atomic_load_n(&sender->ports[direction].next, __ATOMIC_ACQUIRE);
        bool has_run = ends[direction] != sender->ports[direction].unsent;
        deliveries[direction] = has_run ? reserve_tickets(sender, direction, &woken) : NULL;
    }
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        struct swemu_out_port *port = &sender->ports[direction];
        if (!deliveries[direction]) {
            continue;
        }
        fill_batches(sender, deliveries[direction], port->unsent, ends[direction]);
        if (is_owner && ends[direction] - port->unsent <= BATCH_MESSAGES) {
            port_mark(port, port->unsent, port->unsent); /* so few have been copied */
        } else {
            __atomic_store_n(&port->unsent, ends[direction], __ATOMIC_RELAXED);
        }
    }
    return woken;
}

/* The ports close, so that the next put can look at its kernel's count and note its site. */
static void announce_runs(void)
{
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        if (port_has_unsent(&swemu_ports.out[direction])) {
            RAISE(message_put, this_core, direction,
                  cores_at(this_core, direction, outbox.receivers[direction]), outbox.sites[direction]);
        }
        swemu_ports.out[direction].destination = CLOSED;
    }
}

void module_send_all(site_t site)
{
    take_room(site);
    if (UNLIKELY(listener)) {
        announce_runs();
    }
    uint64_t woken = deliver(SELF, true);
    biased_lock_release(&outbox.lock);
    if (woken) {
        cores_wake(this_core->group, woken);
    }
}

void module_serve(struct core *core)
{
    struct sender sender = {core, core_local(core, &endpoint), core_local(core, swemu_ports.out),
                            core_local(core, &outbox)};
    bool has_run = false;
    bool has_moved = false;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const struct swemu_register *next = __atomic_load_n(&sender.ports[direction].next, __ATOMIC_RELAXED);
        has_run |= port_has_unsent(&sender.ports[direction]);
        has_moved |= next != sender.outbox->seen[direction];
        sender.outbox->seen[direction] = next;
    }
    if (has_run && !has_moved && !listener && biased_lock_visit(&sender.outbox->lock)) {
        struct obstacle obstacle;
        uint64_t woken = lacks_room(&sender, DIRECTIONS, &obstacle) ? 0 : deliver(&sender, false);
        biased_lock_leave(&sender.outbox->lock);
        cores_wake(core->group, woken);
    }
}

/* After a "no", neither the next put nor the sending of it may block, and each can send a whole outbox. */
bool mesh_is_full(site_t site)
{
    struct obstacle obstacle;
    biased_lock_acquire(&outbox.lock);
    bool is_full = lacks_room(SELF, (module_has_unsent() ? 2 : 1) * DIRECTIONS, &obstacle);
    bool can_send = is_full && !lacks_room(SELF, DIRECTIONS, &obstacle);
    biased_lock_release(&outbox.lock);
    if (can_send) {
        module_flush(site);
    }
    return is_full;
}

/* ---- Opening a port ---- */

static unsigned receivers_at(int direction, int destination, site_t site)
{
    unsigned named = destination & BROADCAST ? 0xff : 1U << destination;
    unsigned receivers = named & ~(1U << endpoint.positions[direction]);
    if (!receivers) {
        fault_raise(
            KIND_MESSAGE_TO_SELF, site,
            "putr names the receiver's column, and putc its row; keep the value instead of sending it",
            "register message along the %s to the sender's own %s", direction_name(direction),
            direction_name(!direction));
    }
    return receivers;
}

/* Counts a put, and returns whether the running kernel has had all its exact ones. */
static bool may_batch(void)
{
    if (listener->wants_batches) {
        return outbox.is_batching = listener->wants_batches(this_core);
    }
    struct kernel_count *counts = outbox.counts;
    if (counts->kernel != this_core->kernel) {
        struct kernel_count moved = {this_core->kernel, 0};
        int at = 0;
        while (at < KERNELS_COUNTED - 1 && counts[at].kernel != moved.kernel) {
            at++;
        }
        moved.messages = counts[at].kernel == moved.kernel ? counts[at].messages : 0;
        memmove(counts + 1, counts, at * sizeof *counts);
        *counts = moved;
    }
    outbox.is_batching = listener->exact_messages && counts->messages == listener->exact_messages;
    counts->messages += !outbox.is_batching;
    return outbox.is_batching;
}

static void send_observed(int direction, unsigned receivers, site_t site)
{
    RAISE(message_offered, this_core, site);
    take_room(site);
    uint64_t woken = 0;
    outbox.receivers[direction] = (uint8_t)receivers;
    const struct swemu_register *message = swemu_ports.out[direction].next;
    fill_batches(SELF, reserve_tickets(SELF, direction, &woken), message, message + 1);
    biased_lock_release(&outbox.lock);
    cores_wake(this_core->group, woken);
    RAISE(message_put, this_core, direction, cores_at(this_core, direction, receivers), site);
}

void swemu_mesh_send(int direction, int destination)
{
    site_t site = CALLER_SITE();
    unsigned receivers = receivers_at(direction, destination, site);
    if (UNLIKELY(listener) && !may_batch()) {
        send_observed(direction, receivers, site);
        return;
    }
    struct swemu_out_port *port = &swemu_ports.out[direction];
    struct swemu_register message = *port->next;
    bool is_used_up = port->next == port->end;
    if (port_has_unsent(port)) {
        module_send_all(site);
    }
    biased_lock_acquire(&outbox.lock);
    struct swemu_register *place = port->next;
    if (is_used_up) {
        outbox.filling[direction] = send_buffer_replace(outbox.filling[direction], direction);
        place = outbox.filling[direction]->messages;
        /* An inline put stores its message before it checks for the end. */
        port->end = place + SWEMU_WINDOW_MESSAGES - 1;
    }
    port->destination = (uint64_t)destination;
    outbox.sites[direction] = site;
    outbox.receivers[direction] = (uint8_t)receivers;
    *place = message;
    port_mark(port, place, place + 1);
    biased_lock_release(&outbox.lock);
    RAISE(batch_begun, this_core, direction);
}

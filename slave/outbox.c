/* The sending side of the mesh. */
#include "engine/events.h"
#include "engine/fault.h"
#include "engine/slot.h"
#include "engine/wait.h"
#include "slave/line.h"
#include "slave/mesh.h"

#include <string.h>

enum {
    BROADCAST = 8,
    /* A plain run calls a path full at a length that the hardware's buffers could not reach. */
    FULL_MESSAGES = QUEUE_MESSAGES / 2,
};

/* Where a message went: the receivers' positions, and its index in each one's queue. */
struct delivery {
    uint8_t direction;
    uint8_t receivers;
    uint16_t indices[CHIP_SIDE];
};

/* One attempt to send an outbox, by its core or by the watchdog. */
struct dispatch {
    struct core *core;
    const struct station *station;
    const struct swemu_message *outbox;
    unsigned *sent;
    bool has_column;
    uint64_t woken;
};

_Thread_local struct swemu_ports swemu_ports;
_Thread_local struct swemu_message mesh_outbox[MESH_OUTBOX_MESSAGES];

static _Thread_local unsigned sent; /* messages of the outbox; under the row's lock */
static _Thread_local uint64_t last_route;
static _Thread_local struct delivery
    deliveries[CHIP_SEND_BUFFER_MESSAGES]; /* the last few, under a listener */
static _Thread_local unsigned oldest_delivery;

void mesh_discard(void)
{
    lock_take(&station.lines[SWEMU_ROW]->lock);
    sent = 0;
    swemu_ports.out_next = mesh_outbox;
    lock_give(&station.lines[SWEMU_ROW]->lock);
}

void mesh_adopt(void)
{
    station_adopt();
    swemu_ports.out_end = mesh_outbox + (listener ? 1 : MESH_OUTBOX_MESSAGES);
    mesh_discard();
}

static int route_direction(uint64_t route)
{
    return (int)(route >> 4 & 1);
}

/* None for a message to the sender itself. */
static unsigned route_receivers(const struct station *sender, uint64_t route)
{
    unsigned named = route & BROADCAST ? 0xff : 1U << route % CHIP_SIDE;
    return named & ~(1U << sender->positions[route_direction(route)]);
}

/* Copies the run of messages that share the first one's route, as far as every receiver has room. */
static inline unsigned deliver_run(struct line *line, unsigned receivers, const struct swemu_message *run,
                                   unsigned most)
{
    unsigned count = 1;
    while (count < most && run[count].route == run->route) {
        count++;
    }
    for (unsigned rest = receivers; rest; rest &= rest - 1) {
        unsigned room = QUEUE_MESSAGES - queue_length(line, __builtin_ctz(rest));
        count = room < count ? room : count;
    }
    for (unsigned rest = receivers; rest; rest &= rest - 1) {
        int position = __builtin_ctz(rest);
        struct swemu_register *queue = line->queues[position].slots;
        unsigned tail = line->tails[position];
        for (unsigned i = 0; i < count; i++) {
            queue[(tail + i) % QUEUE_SLOTS] = run[i].value;
        }
        line->tails[position] = (uint16_t)(tail + count);
    }
    return count;
}

/* Under the row's lock. Returns the first message that cannot go, whose line is then locked too, or NULL. */
static inline const struct swemu_message *deliver(struct dispatch *dispatch, unsigned count)
{
    while (*dispatch->sent < count) {
        const struct swemu_message *run = &dispatch->outbox[*dispatch->sent];
        int direction = route_direction(run->route);
        struct line *line = dispatch->station->lines[direction];
        if (direction == SWEMU_COLUMN && !dispatch->has_column) {
            lock_take(&line->lock);
            dispatch->has_column = true;
        }
        unsigned receivers = route_receivers(dispatch->station, run->route);
        unsigned delivered = receivers ? deliver_run(line, receivers, run, count - *dispatch->sent) : 0;
        if (!delivered) {
            return run;
        }
        *dispatch->sent += delivered;
        unsigned waiting = PEEK(line->blocked[RECEIVING]) & receivers;
        if (waiting) {
            POKE(line->blocked[RECEIVING], PEEK(line->blocked[RECEIVING]) & ~waiting);
            dispatch->woken |= cores_at(dispatch->core, direction, waiting);
        }
    }
    return NULL;
}

static inline void release(const struct dispatch *dispatch)
{
    if (dispatch->has_column) {
        lock_give(&dispatch->station->lines[SWEMU_COLUMN]->lock);
    }
    lock_give(&dispatch->station->lines[SWEMU_ROW]->lock);
    if (dispatch->woken) {
        cores_wake(dispatch->core->group, dispatch->woken);
    }
}

static _Noreturn void refuse_self(const struct swemu_message *message, site_t site)
{
    int direction = route_direction(message->route);
    struct finding *finding =
        fault_begin(KIND_MESSAGE_TO_SELF, site, "register message along the %s to the sender's own %s",
                    direction_name(direction), direction_name(!direction));
    if (message->place && message->place->file) {
        finding->place.file = message->place->file;
        finding->place.line = message->place->line;
    }
    finding_help(finding,
                 "putr names the receiver's column, and putc its row; keep the value instead of sending it");
    fault_end(finding);
}

static void send_outbox(site_t site)
{
    unsigned count = (unsigned)(swemu_ports.out_next - mesh_outbox);
    last_route = mesh_outbox[count - 1].route;
    for (bool is_first_attempt = true;; is_first_attempt = false) {
        struct dispatch dispatch = {
            .core = this_core, .station = &station, .outbox = mesh_outbox, .sent = &sent};
        lock_take(&station.lines[SWEMU_ROW]->lock);
        const struct swemu_message *stuck = deliver(&dispatch, count);
        if (!stuck) {
            sent = 0;
            swemu_ports.out_next = mesh_outbox;
            release(&dispatch);
            return;
        }
        if (!route_receivers(&station, stuck->route)) {
            release(&dispatch);
            refuse_self(stuck, site);
        }
        int direction = route_direction(stuck->route);
        bool is_enlisted = line_enlist(direction, SENDING, is_first_attempt);
        release(&dispatch);
        line_await(direction, SENDING, is_enlisted, site);
    }
}

/* On the hardware, a message stays in its sender's buffer until it has a place in each receiver's. */
static bool send_buffer_is_full(void)
{
    const struct delivery *oldest = &deliveries[oldest_delivery];
    const struct line *line = station.lines[oldest->direction];
    for (unsigned rest = oldest->receivers; rest; rest &= rest - 1) {
        int position = __builtin_ctz(rest);
        unsigned ahead = (uint16_t)(oldest->indices[position] - line->heads[position]);
        if (ahead >= CHIP_RECEIVE_BUFFER_MESSAGES && ahead < queue_length(line, position)) {
            return true;
        }
    }
    return false;
}

/* The outbox holds one message, and the baton stands in for the locks. */
static void send_observed(site_t site)
{
    RAISE(message_offered, this_core, site);
    struct delivery *delivery = &deliveries[oldest_delivery];
    for (bool is_first_attempt = true; send_buffer_is_full(); is_first_attempt = false) {
        line_await(delivery->direction, SENDING, line_enlist(delivery->direction, SENDING, is_first_attempt),
                   site);
    }
    oldest_delivery = (oldest_delivery + 1) % CHIP_SEND_BUFFER_MESSAGES;
    delivery->direction = (uint8_t)route_direction(mesh_outbox->route);
    delivery->receivers = (uint8_t)route_receivers(&station, mesh_outbox->route);
    memcpy(delivery->indices, station.lines[delivery->direction]->tails, sizeof delivery->indices);
    send_outbox(site);
    RAISE(message_put, this_core, delivery->direction,
          cores_at(this_core, delivery->direction, delivery->receivers), site);
}

void mesh_send_all(site_t site)
{
    if (UNLIKELY(listener)) {
        send_observed(site);
    } else {
        send_outbox(site);
    }
}

void swemu_mesh_send(void)
{
    mesh_send_all(CALLER_SITE());
}

void mesh_serve(struct core *core)
{
    if (listener) {
        return;
    }
    struct swemu_ports *ports = core_local(core, &swemu_ports);
    struct line *row = line_of(core, SWEMU_ROW);
    lock_take(&row->lock);
    const struct swemu_message *next = __atomic_load_n(&ports->out_next, __ATOMIC_ACQUIRE);
    if (!next) {
        lock_give(&row->lock); /* the core has yet to start */
        return;
    }
    struct dispatch dispatch = {.core = core,
                                .station = core_local(core, &station),
                                .outbox = core_local(core, mesh_outbox),
                                .sent = core_local(core, &sent)};
    deliver(&dispatch, (unsigned)(next - dispatch.outbox));
    release(&dispatch);
}

bool mesh_is_full(site_t site)
{
    if (listener) {
        return send_buffer_is_full();
    }
    mesh_flush(site);
    struct line *line = station.lines[route_direction(last_route)];
    bool is_full = false;
    lock_take(&line->lock);
    for (unsigned rest = route_receivers(&station, last_route); rest; rest &= rest - 1) {
        is_full |= queue_length(line, __builtin_ctz(rest)) >= FULL_MESSAGES;
    }
    lock_give(&line->lock);
    return is_full;
}

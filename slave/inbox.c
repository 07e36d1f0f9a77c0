/* The receiving side of the mesh. */
#include "engine/events.h"
#include "engine/wait.h"
#include "slave/line.h"
#include "slave/mesh.h"

/* Under the line's lock. Returns the blocked senders, which may have room now. */
static unsigned open_window(struct line *line, int direction, unsigned length)
{
    int position = station.positions[direction];
    unsigned first = line->heads[position] % QUEUE_SLOTS;
    unsigned count = listener ? 1 : length < QUEUE_SLOTS - first ? length : QUEUE_SLOTS - first;
    swemu_ports.in[direction].next = &line->queues[position].slots[first];
    swemu_ports.in[direction].end = swemu_ports.in[direction].next + count;
    line->heads[position] = (uint16_t)(line->heads[position] + count);
    unsigned senders = PEEK(line->blocked[SENDING]);
    POKE(line->blocked[SENDING], 0);
    return senders;
}

void swemu_mesh_receive(int direction)
{
    site_t site = CALLER_SITE();
    struct line *line = station.lines[direction];
    mesh_flush(site);
    for (bool is_first_attempt = true;; is_first_attempt = false) {
        lock_take(&line->lock);
        unsigned length = queue_length(line, station.positions[direction]);
        if (length > 0) {
            unsigned senders = open_window(line, direction, length);
            lock_give(&line->lock);
            if (senders) {
                cores_wake(this_core->group, cores_at(this_core, direction, senders));
            }
            RAISE(message_got, this_core, direction, site);
            return;
        }
        bool is_enlisted = line_enlist(direction, RECEIVING, is_first_attempt);
        lock_give(&line->lock);
        line_await(direction, RECEIVING, is_enlisted, site);
    }
}

bool mesh_is_empty(enum swemu_direction direction, site_t site)
{
    mesh_flush(site);
    if (swemu_ports.in[direction].next != swemu_ports.in[direction].end) {
        return false;
    }
    struct line *line = station.lines[direction];
    lock_take(&line->lock);
    unsigned length = queue_length(line, station.positions[direction]);
    lock_give(&line->lock);
    return length == 0;
}

#include "check/race/message.h"

#include "check/base/findings.h"
#include "check/base/storage.h"
#include "engine/slot.h"

#include <string.h>

static void make_room(struct inbox *inbox)
{
    if (inbox->first > inbox->count / 2) {
        inbox->count -= inbox->first;
        memmove(inbox->stamps, inbox->stamps + inbox->first, inbox->count * sizeof *inbox->stamps);
        inbox->first = 0;
    }
    inbox->stamps = storage_grow(inbox->stamps, &inbox->capacity, inbox->count, sizeof *inbox->stamps);
}

void message_put(struct inbox *inboxes, struct thread_clock *sender, uint64_t receivers, site_t site)
{
    struct message_stamp stamp = {clock_release(sender), site};
    stamp.sent.vector->references += __builtin_popcountll(receivers) - 1;
    while (receivers) {
        struct inbox *inbox = &inboxes[cores_take(&receivers)];
        if (inbox->count == inbox->capacity) {
            make_room(inbox);
        }
        inbox->stamps[inbox->count++] = stamp;
    }
}

void message_got(struct inbox *inbox, struct thread_clock *receiver)
{
    inbox->last_got = inbox->stamps[inbox->first++];
    struct timestamp sent = inbox->last_got.sent;
    if (inbox->first == inbox->count) {
        inbox->first = inbox->count = 0;
    }
    clock_acquire(receiver, sent);
    vector_clock_unref(sent.vector);
}

static void report_unread(const struct message_stamp *stamp, enum swemu_direction direction, int receiver,
                          size_t count)
{
    int sender = stamp->sent.thread % THREADS;
    struct finding *finding = findings_open(KIND_MESSAGE_UNREAD, stamp->site, sender);
    if (finding) {
        finding_help(finding, "match every put%c with a get%c on each receiver",
                     direction == SWEMU_ROW ? 'r' : 'c', direction == SWEMU_ROW ? 'r' : 'c');
        findings_report(finding,
                        "a message from core %d is never read: core %d ends with %zu in its %s queue", sender,
                        receiver, count, direction == SWEMU_ROW ? "row" : "column");
    }
}

void message_check_unread(const struct inbox *inbox, enum swemu_direction direction,
                          const struct core *receiver)
{
    if (!inbox->stamps) {
        return;
    }
    const struct swemu_ports *ports = core_local(receiver, &swemu_ports);
    size_t in_last_batch = (size_t)(ports->in[direction].end - ports->in[direction].next);
    size_t count = in_last_batch + inbox->count - inbox->first;
    if (in_last_batch) {
        report_unread(&inbox->last_got, direction, receiver->number, count);
    }
    for (size_t i = inbox->first; i < inbox->count; i++) {
        report_unread(&inbox->stamps[i], direction, receiver->number, count);
    }
}

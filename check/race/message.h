/* Happens-before for register messages. Each receiver has a queue of the senders' timestamps that mirrors
 * its queue of messages. Every get must follow the put that it reads, and the caller must hold the serial
 * lock. */
#ifndef SWEMU_CHECK_RACE_MESSAGE_H
#define SWEMU_CHECK_RACE_MESSAGE_H

#include "abi/hooks.h"
#include "check/race/clock.h"

enum {
    EXACT_MESSAGES = 4096, /* see struct listener */
};

struct message_stamp {
    struct timestamp sent;
    site_t site;
};

/* The stamps of unread messages are those from `first` to `count`. */
struct inbox {
    struct message_stamp *stamps;
    struct message_stamp last_got; /* without its vector; the rest of its batch may be unread */
    size_t first;
    size_t count;
    size_t capacity;
};

/* `inboxes` has one for each core of the group, all of one direction. */
void message_put(struct inbox *inboxes, struct thread_clock *sender, uint64_t receivers, site_t site);
void message_got(struct inbox *inbox, struct thread_clock *receiver);
void message_check_unread(const struct inbox *inbox, enum swemu_direction direction,
                          const struct core *receiver);

#endif

/* Register messages: each carries its sender's clock to the receiver. Every get must follow the put that it
 * reads, and only the holder of the serial lock may call these. */
#ifndef SWEMU_CHECK_MESSAGE_H
#define SWEMU_CHECK_MESSAGE_H

#include "abi/hooks.h"
#include "check/clock.h"
#include "engine/core.h"

struct agent;

struct letter {
    struct moment sent;
    site_t site;
};

/* The unread letters are those from `first` to `count`. */
struct inbox {
    struct letter *letters;
    size_t first;
    size_t count;
    size_t capacity;
};

void message_put(struct core *core, enum swemu_direction direction, uint64_t receivers, site_t site);
void message_got(struct core *core, enum swemu_direction direction, site_t site);
void message_check_unread(const struct agent *agent);

#endif

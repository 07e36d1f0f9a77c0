#include "master/handler.h"

#include "engine/events.h"
#include "engine/host/lock.h"
#include "engine/wait.h"

static atomic_bool is_handling;

struct core *handler_enter(site_t site)
{
    while (!lock_try(&is_handling)) {
        poll_turn();
    }
    struct core *sender = this_core;
    RAISE(signal_sent, sender, site);
    RAISE(signal_handled, sender, false);
    this_core = NULL;
    return sender;
}

void handler_leave(struct core *sender)
{
    this_core = sender;
    RAISE(signal_handled, sender, true);
    lock_release(&is_handling);
}

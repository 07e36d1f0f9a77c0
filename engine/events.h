/* What the engine tells a listener, such as the checker or the timing model. A process has at most one.
 *
 * While one listens, cores run one at a time, in an order that is the same in every run as long as the master
 * only spawns, joins and waits. A running core holds the serial lock, and so does every event: a listener
 * needs no lock. Code that the master enters by another way must take the serial lock itself. */
#ifndef SWEMU_ENGINE_EVENTS_H
#define SWEMU_ENGINE_EVENTS_H

#include "abi/counters.h"
#include "abi/finding.h"
#include "abi/hooks.h"
#include "engine/core.h"

struct transfer;   /* dma/transfer.h */
struct ldm_object; /* ldm/object.h */

/* Why a transfer's reply arrived just now. */
enum reply_cause {
    REPLY_POLLED,  /* its core is at a wait point */
    REPLY_AT_ONCE, /* the code has no wait points: Fortran, or plain gcc */
    REPLY_FRAME,   /* a function returns whose locals it touches */
    REPLY_END,     /* the kernel ends */
    REPLY_IN_TIME, /* time has passed: a barrier, a blocking message, a full queue, a stall */
};

enum wait_point {
    WAIT_POINT_SPIN, /* a turn of a loop that does nothing but wait */
    WAIT_POINT_POLL, /* a loop that works, and may be waiting too, has counted down */
};

/* A master's way through a call that takes the host far longer than it would the machine. The pairs nest. */
enum master_step {
    STEP_ENTER, /* it starts the cores, spawns, joins, or meets other masters */
    STEP_LEAVE,
    STEP_POLL, /* it lets the cores run, in a turn of a loop that may be waiting */
    STEP_END_POLL,
};

/* What a master does that has not let its cores run for a while. */
enum absence {
    ABSENCE_WORKS,   /* as far as anyone can tell */
    ABSENCE_NAPS,    /* it keeps going back to sleep */
    ABSENCE_WAITS,   /* it spins without a wait point, or all threads are blocked: only a core can end that */
    ABSENCE_OVERDUE, /* it has been away for longer than master_patience */
};

/* Any member but the first two may be NULL. Those marked "may yield" can call core_yield. */
struct listener {
    const char *mode; /* the value of SWEMU_MODE that selects it */
    enum swemu_body body;
    /* After a core has put this many register messages in a kernel, over all its spawns, they travel in
     * batches as in a plain run, and `message_put` and `message_got` come once for a batch. 0 means never. */
    unsigned exact_messages;

    void (*start)(void);  /* before main */
    void (*finish)(void); /* once: at exit, or after a fault */
    /* A fault ends the process. Returns whether the listener will see to printing it. A core that never stops
     * keeps the serial lock, so this one event may come without it. */
    bool (*fault)(const struct finding *finding);

    /* On the master. */
    void (*group_created)(struct group *group);
    void (*spawn)(struct group *group, uint64_t cores, void *kernel, bool resident, site_t site);
    void (*join)(struct group *group, uint64_t cores, site_t site);
    void (*signal_handled)(struct core *sender, bool finished); /* before and after the master's handler */

    /* On the master too, but without the serial lock. The masters of a node meet, each before and after its
     * wait; they share the word, which is the listener's own. */
    void (*master_step)(enum master_step step);
    void (*masters_meeting)(_Atomic uint64_t *word, bool has_met);

    /* Picks the next core to run from those that can; the default is to take turns. */
    int (*choose)(struct group *group, uint64_t ready);
    /* The cycle counter of a core, or of the master if `core` is NULL; the default is host time. */
    uint64_t (*cycles)(struct core *core);
    /* How often the event has happened on the core. Returns false if it is not counted. */
    bool (*count)(struct core *core, enum counted_event event, uint64_t *total);

    void (*core_pauses)(struct core *core); /* before another core or a master may run */
    /* On the watchdog, without the serial lock: returns whether another thread is to run the cores now. */
    bool (*master_absent)(struct group *leader, enum absence absence);
    /* If present, several masters take turns: see master_order.h. It comes without the serial lock, when they
     * have had to stop doing so. */
    void (*order_lost)(void);

    void (*kernel_begin)(struct core *core);
    void (*kernel_end)(struct core *core); /* after the replies that it caused */

    /* Statics (once for each core, before its first kernel), locals and ldm_malloc blocks. */
    void (*object_created)(struct core *core, const struct ldm_object *object);
    void (*object_destroyed)(struct core *core, const struct ldm_object *object, site_t site);

    /* The runtime has filled these bytes of the core's LDM by itself, as a reduction does. */
    void (*ldm_written)(struct core *core, void *address, size_t bytes);

    void (*transfer_issued)(struct core *core,
                            struct transfer *transfer); /* valid, not queued yet; may yield */
    /* Its data is about to move. A listener that moves the data itself sets the transfer's bytes to 0. */
    void (*transfer_moving)(struct core *core, struct transfer *transfer);
    void (*transfer_replied)(struct core *core, struct transfer *transfer, enum reply_cause cause);
    void (*transfer_fence)(struct core *core, site_t site);

    /* `core` is NULL on the master, and `word` is NULL if it is not known. */
    void (*wait_point)(struct core *core, enum wait_point kind, const volatile void *word, int64_t wanted,
                       site_t site);
    /* After a WAIT_POINT_POLL: whether the core is plainly at work, and need not let the others run. */
    bool (*keeps_turn)(struct core *core);
    /* A call that waits on a reply word has seen its value, whether or not it had to wait. */
    void (*waited)(struct core *core, const volatile void *word, int64_t wanted, site_t site);

    /* A full barrier is one arrival, a meeting of each row, a meeting of each column, and one departure. */
    void (*barrier_arrived)(struct core *core, site_t site);
    void (*barrier_met)(struct group *group, uint64_t cores);
    void (*groups_met)(uint64_t groups, uint64_t cores); /* each of them has a barrier_met too */
    void (*barrier_left)(struct core *core, site_t site);

    /* A core gets the messages of one direction in the order in which they were put. */
    bool (*wants_batches)(struct core *core); /* if present, it decides in place of `exact_messages` */
    void (*queue_polled)(struct core *core);
    void (*message_offered)(struct core *core, site_t site);                /* before the put; may yield */
    void (*batch_begun)(struct core *core, enum swemu_direction direction); /* at its first put */
    void (*message_put)(struct core *core, enum swemu_direction direction, uint64_t receivers, site_t site);
    void (*message_got)(struct core *core, enum swemu_direction direction, site_t site);

    /* Before the operation; `core` is NULL on the master. May yield on a core. */
    void (*atomic)(struct core *core, volatile void *word, int bytes, site_t site);
    void (*signal_sent)(struct core *core, site_t site);

    void (*peer_reached)(const char *address); /* the running core uses a pointer into another's LDM */
    void (*cache_flushed)(struct core *core);
    /* Memory begins or ceases to bypass the data caches. With 0 bytes it is the whole object at the address.
     */
    void (*memory_uncached)(const void *address, size_t bytes, bool is_uncached);
};

/* Call it from a constructor of this priority: the engine's own, which starts the listener, comes next. */
#define LISTENER_PRIORITY 101
void listener_offer(const struct listener *candidate);

extern const struct listener *listener; /* NULL in a plain run */

/* The serial lock is recursive. These do nothing in a plain run, or on a core, which holds it already. */
void serial_lock_acquire(void);
void serial_lock_release(void);

/* The same, but cheaper for a master that takes it briefly and often. */
void serial_lock_borrow(void);
void serial_lock_return(void);

/* Raises an event while holding the serial lock already. */
#define RAISE(event, ...)                                               \
    do {                                                                \
        if (__builtin_expect(listener != NULL, 0) && listener->event) { \
            listener->event(__VA_ARGS__);                               \
        }                                                               \
    } while (0)

#endif

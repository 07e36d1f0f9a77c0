/* A core's pending transfers, listed by reply word. When the data happens to move, or the reply happens to
 * come, proves nothing: a transfer is pending until the core has loaded a count from its reply word that
 * includes it. */
#ifndef SWEMU_CHECK_TRANSFER_PENDING_H
#define SWEMU_CHECK_TRANSFER_PENDING_H

#include "check/race/master.h"
#include "check/shadow/object.h"
#include "engine/events.h"

enum {
    FLAG_BYTES = 256, /* a longer transfer is taken for data, unless a loop plainly waits on it */
};

struct pending_transfer {
    struct transfer transfer;
    size_t ldm_bytes;     /* in each core that it reaches */
    uint64_t other_cores; /* of a collective transfer */
    const char *low;      /* the span of its main-memory side */
    const char *high;
    struct timestamp issued;
    int32_t finished; /* the epoch in which its effects count as done, or 0 */
    uint64_t serial;
    uint64_t fence; /* it starts after the core's transfers with a lower serial than this */
    uint32_t put;   /* its state in the history */
    int references; /* one for the engine until the reply, and one for the checker */
    bool own_ldm;
    bool polls;   /* a get that polls a flag, and so acquires instead of racing */
    bool repeats; /* as in struct remote_access */
    bool retired;
    struct pending_transfer *next;
};

/* A reply word, and the requests on it that have not been waited for, oldest first. */
struct reply_word {
    const volatile uint32_t *address;
    struct pending_transfer *first;
    struct pending_transfer *last;
    uint64_t first_serial;
    int requests;
    int replies;
    int retired;  /* requests that have left the list */
    int presumed; /* requests that are over if they finish in order */
    bool reported;
    site_t wait_site; /* of the last load of it */
    uint32_t wait_value;
};

/* The base pointer of an address of the next transfer, from swemu_check_origin. */
struct pointer_origin {
    const char *address;
    const char *base;
    unsigned flags;
};

/* What transfer/ keeps for one core. The listener sets the pointers. */
struct transfer_state {
    struct core *core;
    struct thread_state *thread;
    struct objects *objects;
    struct remote_accesses *remote;
    struct master_log *master;
    struct transfer_state *const *peers; /* by core number */

    int word_count;
    bool unpublished; /* a transfer has ended that the history does not hold yet */
    bool overlapping; /* two of the transfers have overlapped in LDM */
    struct reply_word *words;
    size_t word_capacity;
    struct pending_transfer *unrecorded_gets; /* retired, but may yet turn out to be polls */
    uint64_t fence;
    struct pointer_origin origins[2];

    /* For peers.c: the last release of each core in `senders`, and the flag that this core last polled. */
    uint64_t senders;
    struct timestamp arrivals[CHIP_CORES];
    const char *flag;
    uint64_t flag_value;

    /* The last wait on a word that had no request. */
    const char *idle_word;
    site_t idle_site;
    uint64_t idle_serial;
};

static inline struct reply_word *pending_reply_word(const struct transfer_state *state,
                                                    const volatile void *address)
{
    for (int i = 0; *marks_at(address) & MARK_REPLY && i < state->word_count; i++) {
        if (state->words[i].address == address) {
            return &state->words[i];
        }
    }
    return NULL;
}

#endif

/* A core's transfers, from the request until the core has seen the reply. When the data happens to move, or
 * the reply happens to come, proves nothing: a transfer is over only when a load of its reply word has shown
 * a count that takes it in. */
#ifndef SWEMU_CHECK_FLIGHT_H
#define SWEMU_CHECK_FLIGHT_H

#include "check/claim.h"
#include "check/clock.h"
#include "dma/transfer.h"
#include "engine/events.h"

struct flight {
    struct transfer transfer;
    size_t ldm_bytes;     /* in each core that it reaches */
    uint64_t other_cores; /* of a collective transfer */
    const char *low;      /* the span of its main-memory side */
    const char *high;
    struct moment issued;
    int32_t finished; /* the epoch in which its effects count as done, or 0 */
    uint64_t serial;
    uint64_t fence; /* it starts after the core's transfers with a lower serial than this */
    uint32_t put;   /* its state in the history */
    int holders;    /* the engine until the reply, and the checker */
    bool own_ldm;
    bool polls;   /* a get that looks at a flag */
    bool repeats; /* as in struct claim */
    bool retired;
    struct flight *next;
};

/* A reply word, and the requests on it that have not been waited for, oldest first. */
struct reply_word {
    const volatile uint32_t *address;
    struct flight *first;
    struct flight *last;
    uint64_t first_serial;
    int requests;
    int replies;
    int retired;  /* requests that have left the list */
    int presumed; /* requests that are over if they finish in order */
    bool reported;
    site_t wait_site; /* of the last look at it */
    uint32_t wait_value;
};

/* Where an address of the next transfer was derived from. */
struct aim {
    const char *address;
    const char *base;
    unsigned flags;
};

struct flights {
    int word_count;
    bool unpublished; /* others may be about to rely on a transfer that the history does not hold yet */
    bool overlapping; /* two of the transfers have shared LDM */
    struct reply_word *words;
    size_t word_capacity;
    struct flight *landed; /* gets that are over, and may yet turn out to be polls */
    uint64_t fence;
    struct aim aims[2];

    /* The last wait on a word that had no request. */
    const char *idle_word;
    site_t idle_site;
    uint64_t idle_serial;
};

static inline bool transfer_is_get(const struct transfer *transfer)
{
    return transfer->op == TRANSFER_GET || transfer->op == TRANSFER_GET_PHYSICAL;
}

/* ---- flight.c: the life of a transfer ---- */

void flights_issued(struct core *core, struct transfer *transfer);
void flights_replied(struct core *core, struct transfer *transfer, enum reply_cause cause);
void flights_fence(struct core *core, site_t site);

struct reply_word *flights_word(const struct agent *agent, const volatile void *address);

/* The core has loaded a reply word that has requests. `enough` is as for swemu_check_poll. */
void flights_see_reply(struct agent *agent, struct reply_word *word, int64_t enough, site_t site);

/* Takes the word's oldest requests to be over, up to that many since it was last idle. It may remove the
 * word. */
void flights_retire(struct agent *agent, struct reply_word *word, int count);

/* Takes every transfer to be over whose reply has come. */
void flights_retire_replied(struct agent *agent);

/* The core tests LDM that a get may just have filled. */
void flights_see_flag(struct agent *agent, const char *address, bool waits);

void flights_publish(struct agent *agent);

/* ---- footprint.c: what it does to main memory ---- */

void footprint_find_span(const struct core *core, struct flight *flight);

/* A put is recorded as its data is about to move, and a get once it is over, unless it is a look at a flag.
 */
void footprint_record_put(struct core *core, struct transfer *transfer);
void footprint_record_get(struct agent *agent, struct flight *flight);
void footprint_take_for_poll(struct agent *agent, struct flight *flight);

/* See history_share_put. */
void footprint_share_put(struct agent *agent, struct flight *flight);

/* ---- hazard.c: what must not be done meanwhile ---- */

/* For an access to LDM with these marks. */
void flights_check_ldm(struct agent *agent, const struct access *access, unsigned marks);

/* For a store to main memory. */
void flights_check_store(struct agent *agent, const struct access *access);

void flights_check_memory(struct agent *agent, const struct flight *flight, const struct aim *aim);
bool flights_find_touch(const struct agent *agent, const char *address, size_t bytes, struct touch *touch);
void flights_object_destroyed(struct agent *agent, const struct ldm_object *object, site_t site);
void flights_kernel_end(struct agent *agent);

#endif

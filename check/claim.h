/* Collective transfers, as their other receivers live through them. A claim keeps its bytes marked until the
 * owner is known to come after the transfer. From then on it notes the owner's first accesses in each epoch,
 * for the sake of the next transfer to those bytes, and lets the rest run at full speed. */
#ifndef SWEMU_CHECK_CLAIM_H
#define SWEMU_CHECK_CLAIM_H

#include "check/marks.h"
#include "ldm/object.h"

struct access;
struct agent;
struct flight;

enum {
    CLAIMS_KEPT = 32,
    WATCH_PLACES = 1021,
};

/* A run of the owner's own accesses. */
struct touch {
    const char *address;
    size_t bytes;
    site_t site;
    int32_t epoch;
    bool writes;
};

struct claim {
    const char *address;
    size_t bytes;
    const char *memory;
    site_t site;
    uint64_t serial;
    int issuer;
    int32_t epoch; /* in which the issuer saw the reply */
    bool writes;
    bool repeats;     /* it brings the same bytes as another core's */
    int touches_left; /* 0: the marks are off */
    struct touch touch;
};

struct claims {
    int count;
    bool disarmed;
    int rearmings; /* since the last barrier */
    struct claim list[CLAIMS_KEPT];
    struct touch first_touches[TAG_NONE + 1]; /* by tag */
    uint8_t watches[WATCH_PLACES];            /* by a hash of the place */
};

/* Whether another core is making the same transfer. */
bool claims_find_repeat(struct agent *issuer, const struct flight *flight);

void claims_issue(struct agent *issuer, const struct flight *flight);
void claims_finish(struct agent *issuer, const struct flight *flight, int32_t epoch);

/* For an access to a word with MARK_CLAIM. */
void claims_check(struct agent *agent, const struct access *access);

/* Where no claim is yet, this has the core's next access to each word noted, for a transfer that another core
 * has still to issue. That is slow, so it is done only the first few times at each kernel and barrier. */
void claims_watch(struct agent *agent, const void *place);

void claims_rearm(struct agent *agent, bool at_barrier);
void claims_object_created(struct agent *agent, const struct ldm_object *object, uint8_t tag);
void claims_object_destroyed(struct agent *agent, const struct ldm_object *object);
void claims_clear(struct agent *agent);

static inline void touch_extend(struct touch *touch, struct touch next)
{
    if (touch->address + touch->bytes == next.address && touch->site == next.site &&
        touch->epoch == next.epoch) {
        touch->bytes += next.bytes;
    } else {
        *touch = next;
    }
}

#endif

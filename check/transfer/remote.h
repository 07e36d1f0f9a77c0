/* Finds races between a transfer that reaches other cores, such as a broadcast or RMA, and the receivers' own
 * accesses. Each receiver keeps a remote_access, whose bytes stay marked until the receiver is ordered after
 * the transfer. From then on only its first few accesses in each epoch are noted, to compare with the next
 * transfer to those bytes. Then the marks come off until its next release, so the other accesses skip the
 * hook. */
#ifndef SWEMU_CHECK_TRANSFER_REMOTE_H
#define SWEMU_CHECK_TRANSFER_REMOTE_H

#include "check/transfer/pending.h"

enum {
    REMOTES_KEPT = 256,
    ENDED_REMOTES_KEPT = 32, /* and with RMA, one more for each core */
    WATCH_PLACES = 1021,
};

/* A run of accesses by a core to its own LDM. */
struct local_access {
    const char *address;
    size_t bytes;
    site_t site;
    int32_t epoch;
    bool writes;
};

struct remote_access {
    const char *address;
    size_t bytes;
    const char *memory;
    site_t site;
    uint64_t serial;
    struct peer_request *request; /* on the SW26010-Pro, which then knows when it is over */
    int issuer;
    int32_t epoch; /* in which the issuer saw the reply */
    bool writes;
    bool repeats;    /* it brings the same bytes as another core's */
    int locals_left; /* 0: the marks are off */
    int rearmings_left;
    bool is_unwatched; /* they have stayed off past a release, and do so until the next barrier */
    struct local_access local;
};

struct remote_accesses {
    int count;
    bool disarmed; /* the marks of some entry have come off since the last release */
    bool has_unwatched;
    struct remote_access list[REMOTES_KEPT];
    struct local_access first_accesses[TAG_NONE + 1]; /* by tag */
    uint8_t watches[WATCH_PLACES];                    /* counts of remote_watch, by a hash of the place */
};

/* Whether another core is making the same transfer. */
bool remote_find_repeat(struct transfer_state *issuer, const struct pending_transfer *pending);

void remote_issue(struct transfer_state *issuer, const struct pending_transfer *pending);
void remote_finish(struct transfer_state *issuer, const struct pending_transfer *pending, int32_t epoch);

/* For an access to a word with MARK_REMOTE. */
void remote_check(struct transfer_state *state, const struct checked_access *access);

/* Marks the core's objects so that its next access to each word is noted, in case another core issues a
 * transfer to it later. That is slow, so it is done only the first few times at each kernel and barrier. */
void remote_watch(struct transfer_state *state, const void *place);

void remote_rearm(struct transfer_state *state, bool at_barrier);
void remote_object_created(struct transfer_state *state, const struct ldm_object *object);
void remote_object_destroyed(struct transfer_state *state, const struct ldm_object *object);
void remote_clear(struct transfer_state *state);

static inline void local_access_extend(struct local_access *local, struct local_access next)
{
    if (local->address + local->bytes == next.address && local->site == next.site &&
        local->epoch == next.epoch) {
        local->bytes += next.bytes;
    } else {
        *local = next;
    }
}

#endif

/* Decides when a pending transfer is over, and retires it: its LDM is unmarked, and other threads may be
 * ordered after it. A wait that covers only some requests on a reply word is presumed to mean the oldest. */
#ifndef SWEMU_CHECK_TRANSFER_COMPLETION_H
#define SWEMU_CHECK_TRANSFER_COMPLETION_H

#include "check/transfer/remote.h"

/* From a free list. The caller sets every field. */
struct pending_transfer *completion_allocate(void);

void completion_replied(struct transfer_state *state, struct transfer *transfer, enum reply_cause cause);
void completion_fence(struct transfer_state *state);

/* The core has loaded a reply word that has requests. It would have been content with `surplus` fewer
 * replies. */
void completion_see_reply(struct transfer_state *state, struct reply_word *word, int64_t surplus,
                          site_t site);

/* The data of a transfer is about to move. */
void completion_moving(struct transfer_state *state, struct transfer *transfer);

/* Retires the oldest requests on a reply word while peers have answered them. Returns the word, or NULL if it
 * has no requests left. */
struct reply_word *completion_retire_answered(struct transfer_state *state, const volatile void *address);

/* Retires the word's oldest requests, until `count` have been retired since the word last had none. It may
 * remove the word from the list. */
void completion_retire(struct transfer_state *state, struct reply_word *word, int count);

/* Retires the transfers of every reply word that has all its replies. */
void completion_retire_replied(struct transfer_state *state);

/* The core branches on LDM that a get may just have filled, which makes that get a poll. */
void completion_see_flag(struct transfer_state *state, const char *address, bool waits);

/* Records the retired gets that have not turned out to be polls. */
void completion_record_gets(struct transfer_state *state);

/* Records those, and the transfers that are presumed to be over. */
void completion_publish(struct transfer_state *state);

/* Call it before the core releases its clock to other threads. */
static inline void completion_before_release(struct transfer_state *state, bool at_barrier)
{
    if (state->unpublished) {
        completion_publish(state);
    }
    if (state->remote->disarmed || (at_barrier && state->remote->has_unwatched)) {
        remote_rearm(state, at_barrier);
    }
}

#endif

/* The reply words that other cores raise on the SW26010-Pro. Each keeps the requests that have raised it and
 * that its core has not yet seen, in the order of their arrival. A word that was set too late, or never, is
 * reported only when its core looks at it: the receivers of a broadcast often never do. */
#ifndef SWEMU_CHECK_TRANSFER_ARRIVAL_H
#define SWEMU_CHECK_TRANSFER_ARRIVAL_H

#include "check/transfer/pending.h"

/* A request with peers has been issued, and later raises their words. */
void arrival_expect(struct transfer_state *issuer, const struct peer_request *request);
void arrival_raise(struct transfer_state *issuer, struct peer_request *request);

/* Whether other cores raise this word. */
bool arrival_is_expected(const struct transfer_state *state, const volatile void *address);

/* The core has loaded the word, and would have been content with `surplus` less than it found. Returns what
 * is left of the surplus, once the last arrivals have been taken for it. */
int64_t arrival_see_count(struct transfer_state *state, const volatile void *address, int64_t surplus,
                          site_t site);

void arrival_check_store(struct transfer_state *state, const char *address, site_t site);

/* After a deadlock: reports the stores that have wiped out a reply. */
void arrival_report_lost(struct transfer_state *state);

/* Forgets the words in a range. */
void arrival_forget(struct transfer_state *state, const char *start, size_t bytes);

#endif

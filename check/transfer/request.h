/* A request that raises reply words on other cores: the SW26010-Pro's RMA and DMA broadcasts. Unlike a plain
 * transfer it has several witnesses, since each peer can learn that it is over, and tell others. */
#ifndef SWEMU_CHECK_TRANSFER_REQUEST_H
#define SWEMU_CHECK_TRANSFER_REQUEST_H

#include "check/race/race.h"

struct peer_request {
    struct transfer transfer;
    struct timestamp issued;
    int32_t finished;         /* the epoch in which its issuer saw the local reply, or EPOCH_NEVER */
    uint64_t witnesses;       /* the peers that have seen their reply, or the data */
    int32_t seen[CHIP_CORES]; /* the epoch in which each of those did */
    int references;
    struct peer_request *next_free;
};

/* It has one reference. */
struct peer_request *request_create(const struct transfer *transfer, struct timestamp issued);
void request_unref(struct peer_request *request);

static inline struct peer_request *request_ref(struct peer_request *request)
{
    if (request) {
        request->references++;
    }
    return request;
}

/* A peer has seen the request, and so comes after its issue. */
void request_witness(struct peer_request *request, struct thread_clock *peer);

/* Whether a point in a core's run comes after some peer has seen the request. */
bool request_is_witnessed(const struct peer_request *request, struct timestamp point);

/* The same, or after the issuer has seen the local reply. */
bool request_is_over(const struct peer_request *request, struct timestamp point);

#endif

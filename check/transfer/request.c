#include "check/transfer/request.h"

#include "check/base/storage.h"

static struct peer_request *free_requests;

struct peer_request *request_create(const struct transfer *transfer, struct timestamp issued)
{
    struct peer_request *request = free_requests ? free_requests : storage_zeroed(sizeof *request);
    free_requests = request->next_free;
    request->transfer = *transfer;
    request->issued = issued;
    request->finished = EPOCH_NEVER;
    request->witnesses = 0;
    request->references = 1;
    vector_clock_ref(issued.vector);
    return request;
}

void request_unref(struct peer_request *request)
{
    if (request && --request->references == 0) {
        vector_clock_unref(request->issued.vector);
        request->next_free = free_requests;
        free_requests = request;
    }
}

void request_witness(struct peer_request *request, struct thread_clock *peer)
{
    int number = peer->now.thread % THREADS;
    if (request->witnesses & core_bit(number)) {
        return;
    }
    if (peer->now.thread != request->issued.thread) {
        clock_acquire(peer, request->issued);
    }
    request->witnesses |= core_bit(number);
    request->seen[number] = clock_epoch(peer);
}

bool request_is_witnessed(const struct peer_request *request, struct timestamp point)
{
    int first_thread = point.thread - point.thread % THREADS;
    if (request->witnesses & core_bit(point.thread % THREADS)) {
        return true;
    }
    for (uint64_t witnesses = request->witnesses; witnesses;) {
        int number = cores_take(&witnesses);
        if (request->seen[number] <= point.vector->epochs[first_thread + number]) {
            return true;
        }
    }
    return false;
}

bool request_is_over(const struct peer_request *request, struct timestamp point)
{
    int issuer = request->issued.thread;
    return (point.thread == issuer ? request->finished != EPOCH_NEVER
                                   : request->finished <= point.vector->epochs[issuer]) ||
           request_is_witnessed(request, point);
}

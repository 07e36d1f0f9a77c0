#include "engine/schedule/serial_lock.h"

#include "engine/events.h"
#include "engine/host/lock.h"

#include <pthread.h>

/* Handing over costs two system calls, so a holder keeps it for this many switches. */
enum {
    SWITCHES_PER_TURN = 256
};

enum {
    ATTEMPTS = 1000
};

/* A ticket lock, so that a master is served between two turns of the cores. */
static atomic_uint next_ticket;
static atomic_uint serving;
static atomic_int trying; /* threads in serial_lock_try, which hold no ticket and so go first */
static unsigned contended_switches;

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

static _Thread_local int depth;

void ticket_lock(void)
{
    if (!listener) {
        return;
    }
    while (LOAD_RELAXED(trying) > 0) {
        sleep_ns(100 * MICROSECOND);
    }
    unsigned ticket = atomic_fetch_add_explicit(&next_ticket, 1, memory_order_seq_cst);
    for (unsigned now; (now = atomic_load_explicit(&serving, memory_order_seq_cst)) != ticket;) {
        word_sleep(&serving, now, FOR_EVER);
    }
}

void ticket_unlock(void)
{
    if (!listener) {
        return;
    }
    unsigned now = atomic_fetch_add_explicit(&serving, 1, memory_order_seq_cst) + 1;
    if (atomic_load_explicit(&next_ticket, memory_order_seq_cst) != now) {
        word_wake(&serving);
    }
}

void serial_lock_acquire(void)
{
    if (listener && depth++ == 0) {
        ticket_lock();
    }
}

/* If several masters used the ticket lock alone, they would alternate and sleep at every access. So they
 * first take `gate`, an unfair mutex, which favours the one that is running. */
void serial_lock_borrow(void)
{
    if (listener && depth == 0) {
        pthread_mutex_lock(&gate);
    }
    serial_lock_acquire();
}

void serial_lock_release(void)
{
    if (listener && --depth == 0) {
        ticket_unlock();
    }
}

void serial_lock_return(void)
{
    serial_lock_release();
    if (listener && depth == 0) {
        pthread_mutex_unlock(&gate);
    }
}

bool serial_lock_try(void)
{
    if (!listener || depth > 0) {
        serial_lock_acquire();
        return true;
    }
    atomic_fetch_add_explicit(&trying, 1, memory_order_relaxed);
    bool taken = false;
    for (int attempt = 0; attempt < ATTEMPTS && !taken; attempt++) {
        unsigned ticket = atomic_load_explicit(&serving, memory_order_acquire);
        taken = atomic_compare_exchange_strong_explicit(&next_ticket, &ticket, ticket + 1,
                                                        memory_order_seq_cst, memory_order_relaxed);
        if (!taken) {
            sleep_ns(100 * MICROSECOND);
        }
    }
    atomic_fetch_sub_explicit(&trying, 1, memory_order_relaxed);
    depth = taken;
    return taken;
}

void serial_lock_assume(void)
{
    depth = 1;
}

bool serial_lock_is_held(void)
{
    return depth > 0;
}

bool serial_lock_is_wanted(void)
{
    return LOAD_RELAXED(next_ticket) - LOAD_RELAXED(serving) > 1 || LOAD_RELAXED(trying) > 0;
}

bool serial_lock_is_due(void)
{
    return serial_lock_is_wanted() && ++contended_switches % SWITCHES_PER_TURN == 0;
}

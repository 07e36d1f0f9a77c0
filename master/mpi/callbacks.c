#include "master/mpi/callbacks.h"

#include "master/mpi/rank.h"

#include <stdio.h>
#include <stdlib.h>

/* In C and in Fortran, each takes the state and at most two more words. */
typedef int callback(void *state, void *second, void *third);

struct callbacks {
    struct callbacks *self; /* first, for Fortran, which passes the state by reference */
    callback *query, *release, *cancel;
    void *state;
};

static int forward(callback *function, const struct callbacks *callbacks, void *second, void *third)
{
    return function ? function(callbacks->state, second, third) : 0;
}

static int query(struct callbacks **state, int *source, void *third)
{
    *source = rank_exchange(*source);
    int result = forward((*state)->query, *state, source, third);
    *source = rank_exchange(*source);
    return result;
}

static int release(struct callbacks **state, void *second, void *third)
{
    struct callbacks *callbacks = *state;
    int result = forward(callbacks->release, callbacks, second, third);
    free(callbacks);
    return result;
}

static int cancel(struct callbacks **state, void *second, void *third)
{
    return forward((*state)->cancel, *state, second, third);
}

void swemu_mpi_wrap_callbacks(union argument arguments[4])
{
    struct callbacks *callbacks = malloc(sizeof *callbacks);
    if (!callbacks) {
        fputs("swemu: no memory for a generalized request of MPI\n", stderr);
        abort();
    }
    *callbacks = (struct callbacks){callbacks, arguments[0].pointer, arguments[1].pointer,
                                    arguments[2].pointer, arguments[3].pointer};
    arguments[0].pointer = query;
    arguments[1].pointer = release;
    arguments[2].pointer = cancel;
    arguments[3].pointer = &callbacks->self;
}

#include "profile/mpi/horizon.h"

#include "engine/host/lock.h"
#include "engine/process.h"
#include "profile/core/stats.h"
#include "profile/mpi/network.h"

#include <string.h>

/* A rank that has spun in Open MPI for both this long and this many turns is blocked there, as in a send that
 * nobody receives yet, or in a call that swemu does not see. */
enum {
    BLOCKED_NANOSECONDS = 20 * MILLISECOND,
    BLOCKED_TURNS = 64,
};

struct progress {
    ticks_t now;
    unsigned calls;
    unsigned core_switches;
};

struct observation {
    struct progress progress;
    int64_t since; /* the real time at which that was first seen */
    unsigned mpi_turns;
    bool is_given_up;
};

static enum horizon observe(struct observation *seen, struct rank_state *state)
{
    /* It halves each time that it runs out, which bounds the whole delay of a program. */
    static int64_t patience = -1;
    patience = patience < 0 ? process_patience() : patience;
    struct progress progress = {state->pulse.now, state->calls, state->pulse.core_switches};
    if (!seen->since || memcmp(&progress, &seen->progress, sizeof progress) != 0) {
        *seen = (struct observation){progress, now_nanoseconds(), state->mpi_turns, false};
    }
    int64_t waited = now_nanoseconds() - seen->since;
    if (waited > BLOCKED_NANOSECONDS && state->mpi_turns - seen->mpi_turns > BLOCKED_TURNS) {
        return HORIZON_PASSED;
    }
    if (!seen->is_given_up && waited > patience) {
        seen->is_given_up = true;
        patience /= 2;
    }
    return seen->is_given_up ? HORIZON_UNKNOWN : HORIZON_AHEAD;
}

enum horizon horizon_at(ticks_t time)
{
    static struct observation *observations;
    if (!observations) {
        observations = stats_allocate(stamps_rank_count() * sizeof *observations);
    }
    ticks_t latency = network_least_latency();
    enum horizon horizon = HORIZON_PASSED;
    for (int rank = 0; rank < stamps_rank_count(); rank++) {
        struct rank_state *state = stamps_state(rank);
        if (!state->is_present) {
            return HORIZON_UNKNOWN;
        }
        bool is_idle = state->is_idle;
        ticks_t earliest = is_idle ? state->idle_until : state->pulse.now;
        if (rank == stamps_own_rank() || earliest == NEVER || earliest + latency > time) {
            continue;
        }
        /* An idle rank is making a choice of its own, which comes first. */
        enum horizon own = is_idle ? HORIZON_AHEAD : observe(&observations[rank], state);
        if (own == HORIZON_UNKNOWN) {
            return own;
        }
        horizon = own == HORIZON_AHEAD ? own : horizon;
    }
    return horizon;
}

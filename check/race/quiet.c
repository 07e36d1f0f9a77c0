#include "check/race/quiet.h"

#include "check/race/staleness.h"

enum {
    FIRST_STEP_BYTES = 64,
};

struct quiet_test {
    const struct access_history *history;
    const struct shared_access *access;
    size_t states_seen;
};

/* A write counts as a read too, since its thread may read the bytes before the write is recorded. */
static bool is_quiet(void *context, uint32_t id)
{
    struct quiet_test *test = context;
    const struct shadow_state *states = test->history->pool.states;
    uint32_t write = states[id].write;
    test->states_seen++;
    if (write && (state_conflicts(&states[write], test->access) ||
                  state_conflicts(&states[states[write].earlier], test->access) ||
                  (test->history->stale &&
                   staleness_of(test->history->flushed, test->access, &states[write]) != FRESH))) {
        return false;
    }
    bool has_rivals = test->access->flags & ACCESS_WRITES && id != write;
    for (uint32_t read = has_rivals ? id : 0; read; read = states[read].earlier) {
        test->states_seen++;
        if (state_conflicts(&states[read], test->access)) {
            return false;
        }
    }
    return true;
}

static size_t quiet_span(struct quiet_test *test, const char *address, size_t bytes)
{
    bool only_reads = !(test->access->flags & ACCESS_WRITES);
    return shadow_span(&test->history->shadow, address, bytes, only_reads, is_quiet, test);
}

size_t quiet_narrow(const struct access_history *history, const struct shared_access *access,
                    const char *address, struct address_range *range)
{
    if (access->flags & ACCESS_WRITES) {
        read_sets_avoid(&history->read_sets, address, range);
    }
    struct quiet_test test = {history, access, 0};
    range->end = address + quiet_span(&test, address, range->end - address);
    /* Downwards in steps that double, so that the time is in proportion to the result. */
    for (size_t step = FIRST_STEP_BYTES; address > range->start; step *= 2) {
        size_t left = address - range->start;
        step = step < left ? step : left;
        if (quiet_span(&test, address - step, step) < step) {
            break;
        }
        address -= step;
    }
    range->start = address;
    return test.states_seen;
}

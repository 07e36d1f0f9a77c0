#include "check/race/history.h"

#include "check/base/gaps.h"
#include "check/race/staleness.h"

#include <string.h>

/* Sizes are in states. */
enum {
    EPOCHS_IN_A_STATE = 8, /* about as many take its memory */
    COLLECT_AT_LEAST = 1 << 18,
    MOST_STATES = 1 << 21,
    LOSSY_READS = 2,
};

struct recording {
    struct access_history *history;
    const struct shared_access *access;
    const char *address;
    size_t bytes;
    uint64_t actor;
    struct shadow_transition last; /* the pages of a range mostly share it; none if it has no site */
};

void history_start(struct access_history *history)
{
    shadow_start(&history->shadow);
    shadow_start(&history->flags);
    history->most_states = MOST_STATES;
    history_clear(history);
}

void history_clear(struct access_history *history)
{
    for (struct read_set *set; (set = read_sets_take(&history->read_sets, ALL_ADDRESSES));) {
        while (set) {
            set = read_sets_free(&history->read_sets, set);
        }
    }
    shadow_clear(&history->shadow);
    states_clear(&history->pool);
    history->collect_at = COLLECT_AT_LEAST;
    history->is_lossy = history->has_restarted = false;
    vector_clock_unref(history->horizon);
    history->horizon = NULL;
}

static size_t weight_of_vectors(void)
{
    return vector_clock_count * (size_t)vector_clock_width / EPOCHS_IN_A_STATE;
}

static size_t weight_of(const struct access_history *history)
{
    return history->pool.live_count + weight_of_vectors();
}

static void mark_and_sweep(struct access_history *history)
{
    states_sweep(&history->pool, &history->shadow);
    memset(history->transitions, 0, sizeof history->transitions);
}

/* A write keeps its vector only in case it is polled, which few are. */
static void drop_vectors(struct access_history *history)
{
    vector_clock_unref(history->horizon);
    history->horizon = clock_of_all();
    states_drop_vectors(&history->pool);
}

static void collect(struct access_history *history)
{
    mark_and_sweep(history);
    size_t most = history->most_states * (size_t)(vector_clock_width / THREADS);
    bool is_full = history->pool.live_count > most;
    history->is_lossy |= history->pool.live_count > most / 2;
    if (history->is_lossy) {
        gaps_note(GAP_HISTORY_FULL);
    }
    if (is_full || weight_of_vectors() > history->most_states / 4) {
        drop_vectors(history);
    }
    if (is_full) {
        history->has_restarted = true;
        shadow_clear(&history->shadow);
        mark_and_sweep(history);
    }

    /* The next collection comes late enough to pay for its walk over the states and the shadow map. */
    size_t weight = weight_of(history);
    history->collect_at =
        weight + weight / 4 + COLLECT_AT_LEAST + history->shadow.used_count + history->shadow.words.count;
}

void history_check_caches(const struct access_history *history, const struct shared_access *read,
                          const struct shadow_state *write, const char *address)
{
    enum staleness staleness = staleness_of(history->flushed, read, write);
    if (staleness != FRESH) {
        history->stale(read, write, address, staleness == UNFLUSHED);
    }
}

void history_flush(struct access_history *history, struct thread_clock *clock)
{
    history->flushed[clock->now.thread] = clock->now.epoch;
    clock->epoch_ended = true;
}

/* A deferred read is recorded after its own thread's later ones, and must not take their place. */
static bool is_later_of_thread(const struct shadow_state *state, const struct shared_access *access)
{
    return state->thread == access->timestamp.thread && state->epoch > access->timestamp.epoch;
}

static uint32_t with_read(struct access_history *history, const struct shared_access *access, uint32_t from)
{
    const struct shadow_state *states = history->pool.states;
    uint32_t write = states[from].write;
    if (states[from].thread == access->timestamp.thread && states[from].epoch == access->timestamp.epoch) {
        return from;
    }
    uint32_t earlier = from == write ? 0 : from;
    while (earlier &&
           ((state_is_before(&states[earlier], access) && !is_later_of_thread(&states[earlier], access)) ||
            (history->is_lossy && states[earlier].reads >= LOSSY_READS))) {
        earlier = states[earlier].earlier;
    }
    if (states[earlier].reads >= 2 * vector_clock_width) {
        earlier = states_shorten(&history->pool, earlier);
    }
    return states_add_read(&history->pool, state_of(access), earlier, write);
}

static uint32_t after_read(struct access_history *history, const struct shared_access *access, uint32_t from,
                           const char *address)
{
    uint32_t id = history->pool.states[from].write;
    const struct shadow_state *write = &history->pool.states[id];
    if (state_conflicts(write, access) && !(write->flags & ACCESS_REPEATS)) {
        history->conflict(history, access, write, address, false);
    } else if (history->stale && id && state_is_before(write, access)) {
        history_check_caches(history, access, write, address);
    }
    return with_read(history, access, from);
}

static inline struct shadow_transition *cached_transition(const struct recording *recording, uint32_t from,
                                                          bool *known)
{
    const struct shared_access *access = recording->access;
    struct shadow_transition *transition =
        history_transition(recording->history, access->site, recording->actor, from);
    *known = transition->from == from && transition->site == access->site &&
             transition->actor == recording->actor && transition->serial == access->serial;
    return transition;
}

static uint32_t cache_transition(const struct recording *recording, struct shadow_transition *transition,
                                 uint32_t from, uint32_t to)
{
    *transition = (struct shadow_transition){
        recording->access->site, recording->access->serial, recording->actor, from, to, 0};
    return to;
}

/* A write leaves the same state whatever it overwrites, unless it repeats the value of a `conflicting`
 * write. */
static uint32_t write_state(const struct recording *recording, uint32_t conflicting)
{
    const struct shared_access *access = recording->access;
    if (access->put && !conflicting) {
        return access->put;
    }
    bool known;
    uint32_t key = conflicting ? conflicting | SHADOW_SPLIT : 0;
    struct recording keyed = *recording;
    keyed.actor |= conflicting ? ACCESS_REPEATS : 0;
    struct shadow_transition *transition = cached_transition(&keyed, key, &known);
    if (known) {
        return transition->to;
    }
    struct shadow_state state = state_of(access);
    state.flags |= conflicting ? ACCESS_REPEATS : 0;
    state.earlier = conflicting;
    return cache_transition(&keyed, transition, key, states_add(&recording->history->pool, state));
}

static uint32_t next_state(void *context, uint32_t from, const char *address, size_t bytes)
{
    struct recording *recording = context;
    if (recording->last.site && recording->last.from == from) {
        return recording->last.to;
    }
    struct access_history *history = recording->history;
    const struct shared_access *access = recording->access;
    bool known;
    struct shadow_transition *transition = cached_transition(recording, from, &known);
    if (known) {
        recording->last = *transition;
        return transition->to;
    }
    if (!(access->flags & ACCESS_WRITES)) {
        return cache_transition(recording, transition, from, after_read(history, access, from, address));
    }

    const struct shadow_state *states = history->pool.states;
    uint32_t write = states[from].write;
    uint32_t conflicting = write;
    if (!state_conflicts(&states[conflicting], access)) {
        conflicting = states[write].earlier;
    }
    if (write == access->put && write) {
        return write; /* blocks of one put that overlap */
    }
    if (state_conflicts(&states[conflicting], access)) {
        /* The outcome depends on the values, so this transition cannot be cached. */
        bool same_value = content_is_there(
            access->content,
            (struct address_range){recording->address, recording->address + recording->bytes}, address,
            bytes);
        history->conflict(history, access, &states[conflicting], address, same_value);
        if (same_value && states[conflicting].earlier &&
            states[states[conflicting].earlier].thread != access->timestamp.thread) {
            conflicting = states[conflicting].earlier;
        }
        return write_state(recording, same_value ? conflicting : 0);
    }
    for (uint32_t read = from == write ? 0 : from; read; read = states[read].earlier) {
        if (state_conflicts(&states[read], access)) {
            history->conflict(history, access, &states[read], address, false);
        }
    }
    uint64_t holders = history->stale && from != write
                           ? staleness_holders(history->flushed, history->pool.states, from, access)
                           : 0;
    uint32_t to =
        holders && !access->put ? states_add(&history->pool, state_of(access)) : write_state(recording, 0);
    history->pool.states[to].holders |= holders;
    return cache_transition(recording, transition, from, to);
}

static void update(struct access_history *history, const struct shared_access *access, const char *address,
                   size_t bytes, shadow_step *step)
{
    if (weight_of(history) > history->collect_at) {
        collect(history);
    }
    struct recording recording = {
        history, access, address, bytes,
        .actor = actor_key(access->timestamp.epoch, access->timestamp.thread, access->flags)};
    shadow_update(&history->shadow, address, bytes, access->flags & ACCESS_WRITES, step, &recording);
}

static void record_read_set(struct access_history *history, const struct read_set *set)
{
    struct shared_access read = {
        .site = set->site, .timestamp = set->timestamp, .serial = set->timestamp.vector->serial};
    struct address_range run;
    for (size_t position = 0; read_set_next_run(set, &position, &run);) {
        update(history, &read, run.start, (size_t)(run.end - run.start), next_state);
    }
}

static void record_deferred_reads(struct access_history *history, struct address_range range)
{
    for (struct read_set *set; (set = read_sets_take(&history->read_sets, range));) {
        for (; set; set = read_sets_free(&history->read_sets, set)) {
            record_read_set(history, set);
        }
    }
}

void history_defer_reads(struct access_history *history, const struct shared_access *access,
                         struct address_range range, size_t element_bytes, const uint8_t *marks)
{
    read_sets_add(&history->read_sets, access->site, access->timestamp, range, element_bytes, marks);
    if (read_sets_are_full(&history->read_sets)) {
        record_deferred_reads(history, ALL_ADDRESSES);
    }
}

void history_record(struct access_history *history, const struct shared_access *access, const char *address,
                    size_t bytes)
{
    if (access->flags & ACCESS_WRITES && read_sets_may_overlap(&history->read_sets, address, bytes)) {
        record_deferred_reads(history, (struct address_range){address, address + bytes});
    }
    update(history, access, address, bytes, next_state);
}

void history_forget(struct access_history *history, const char *address, size_t bytes)
{
    record_deferred_reads(history, (struct address_range){address, address + bytes});
    shadow_set(&history->shadow, address, bytes, 0);
}

static uint32_t postponed_state(void *context, uint32_t from, const char *address, size_t bytes)
{
    (void)address, (void)bytes;
    struct recording recording = *(const struct recording *)context;
    struct access_history *history = recording.history;
    recording.actor |= ACCESS_MARKED; /* no access has this flag, so the transitions are cached apart */
    bool known;
    struct shadow_transition *transition = cached_transition(&recording, from, &known);
    if (known) {
        return transition->to;
    }
    if (!(recording.access->flags & ACCESS_WRITES)) {
        return cache_transition(&recording, transition, from, with_read(history, recording.access, from));
    }
    const struct shadow_state *write = &history->pool.states[history->pool.states[from].write];
    struct shadow_state later = state_of(recording.access);
    later.flags |= write->flags & ACCESS_REPEATS;
    later.earlier = write->earlier;
    later.holders = write->holders;
    return cache_transition(&recording, transition, from, states_add(&history->pool, later));
}

void history_postpone(struct access_history *history, const struct shared_access *access, const char *address,
                      size_t bytes)
{
    update(history, access, address, bytes, postponed_state);
}

bool history_was_read_by(const struct access_history *history, const char *address, int thread)
{
    const struct shadow_state *last = &history->pool.states[shadow_get(&history->shadow, address)];
    return last->epoch && last->thread == thread && !(last->flags & ACCESS_WRITES);
}

void history_follow(struct access_history *history, struct thread_clock *clock, struct shadow_state *write)
{
    if (write->epoch ? write->thread == clock->now.thread : !history->has_restarted) {
        return;
    }
    if (!write->vector && history->horizon) {
        gaps_note(GAP_HISTORY_FULL);
        clock_acquire(clock, (struct timestamp){history->horizon, 0, clock->now.thread});
    }
    write->epoch = write->began; /* a put whose data is visible has ended, even if its core has not waited */
    clock_acquire(clock, (struct timestamp){write->vector, write->began, write->thread});
}

void history_acquire(struct access_history *history, struct thread_clock *clock, const char *address)
{
    history->has_polled[clock->now.thread] = true;
    if (!shadow_get(&history->flags, address)) {
        shadow_set(&history->flags, address, 1, 1);
    }
    history_follow(history, clock, history_last_write(history, address));
}

void history_forget_flags(struct access_history *history)
{
    shadow_clear(&history->flags);
    memset(history->has_polled, 0, sizeof history->has_polled);
    memset(history->awaited, 0, sizeof history->awaited);
    memset(history->sole_flag, 0, sizeof history->sole_flag);
}

uint32_t history_open_put(struct access_history *history, site_t site, struct timestamp issued)
{
    return states_add(&history->pool,
                      (struct shadow_state){.site = site,
                                            .vector = issued.vector,
                                            .began = issued.epoch,
                                            .epoch = EPOCH_NEVER,
                                            .thread = issued.thread,
                                            .flags = ACCESS_WRITES | ACCESS_DMA | ACCESS_PINNED});
}

void history_close_put(struct access_history *history, uint32_t put, int32_t epoch)
{
    if (history->pool.states[put].epoch == EPOCH_NEVER) {
        history->pool.states[put].epoch = epoch;
    }
}

void history_drop_put(struct access_history *history, uint32_t put)
{
    history->pool.states[put].flags &= ~ACCESS_PINNED;
}

struct sharing {
    uint32_t put;
    uint32_t shared;
};

static uint32_t share(void *context, uint32_t from, const char *address, size_t bytes)
{
    (void)address, (void)bytes;
    const struct sharing *sharing = context;
    return from == sharing->put ? sharing->shared : from;
}

void history_share_put(struct access_history *history, uint32_t put, const char *address, size_t bytes)
{
    struct shadow_state state = history->pool.states[put];
    struct shared_access access = {
        .site = state.site,
        .timestamp = {state.vector, state.epoch, state.thread},
        .flags = ACCESS_WRITES | ACCESS_DMA,
        .serial = state.vector ? state.vector->serial : 0,
    };
    struct recording recording = {history, &access, address, bytes,
                                  .actor = actor_key(state.epoch, state.thread, access.flags)};
    shadow_update(&history->shadow, address, bytes, true, share,
                  &(struct sharing){put, write_state(&recording, 0)});
}

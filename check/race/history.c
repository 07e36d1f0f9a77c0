#include "check/race/history.h"

#include "abi/hooks.h"
#include "check/base/storage.h"

#include <string.h>

/* Sizes are in states. A vector clock takes the memory of about 8 of them. */
enum {
    VECTOR_CLOCK_WEIGHT = 8,
    COLLECT_AT_LEAST = 1 << 18,
    LOSSY_ABOVE = 1 << 21,
    MOST_READS = 2 * THREADS,
    LOSSY_READS = 2,
};

struct recording {
    struct access_history *history;
    const struct shared_access *access;
    const char *address;
    size_t bytes;
    uint64_t actor;
};

void history_start(struct access_history *history)
{
    shadow_start(&history->shadow);
    history->states = storage_grow(NULL, &history->state_capacity, 0, sizeof *history->states);
    history->states[0] = (struct shadow_state){0};
    history_clear(history);
}

void history_clear(struct access_history *history)
{
    shadow_clear(&history->shadow);
    for (size_t i = 1; i < history->state_count; i++) {
        vector_clock_unref(history->states[i].vector);
    }
    history->state_count = 1;
    history->live_count = 0;
    history->first_free = 0;
    history->collect_at = COLLECT_AT_LEAST;
    history->is_lossy = false;
}

static uint32_t add_state(struct access_history *history, struct shadow_state state)
{
    uint32_t id = history->first_free;
    if (id) {
        history->first_free = history->states[id].earlier;
    } else {
        history->states =
            storage_grow(history->states, &history->state_capacity, history->state_count, sizeof state);
        id = history->state_count++;
    }
    if (state.flags & ACCESS_WRITES) {
        state.write = id;
    }
    if (state.vector) {
        vector_clock_ref(state.vector);
    }
    history->states[id] = state;
    history->live_count++;
    return id;
}

static void mark(void *context, uint32_t id)
{
    struct shadow_state *states = context;
    while (id && !(states[id].flags & ACCESS_MARKED)) {
        states[id].flags |= ACCESS_MARKED;
        id = states[id].earlier ? states[id].earlier : states[id].write;
    }
}

static size_t weight_of(const struct access_history *history)
{
    return history->live_count + VECTOR_CLOCK_WEIGHT * vector_clock_count;
}

static void collect(struct access_history *history)
{
    shadow_visit(&history->shadow, mark, history->states);
    for (uint32_t id = 1; id < history->state_count; id++) {
        struct shadow_state *state = &history->states[id];
        if (state->epoch && !(state->flags & (ACCESS_MARKED | ACCESS_PINNED))) {
            vector_clock_unref(state->vector);
            *state = (struct shadow_state){.earlier = history->first_free};
            history->first_free = id;
            history->live_count--;
        }
        state->flags &= ~ACCESS_MARKED;
    }
    memset(history->transitions, 0, sizeof history->transitions);

    /* The next collection comes late enough to pay for its walk over the shadow map. */
    size_t weight = weight_of(history);
    history->collect_at =
        2 * weight + COLLECT_AT_LEAST + history->shadow.used_count + history->shadow.words.count;
    history->is_lossy |= weight > LOSSY_ABOVE;
}

static bool happens_before(const struct shadow_state *state, const struct shared_access *access)
{
    if (state->thread == access->timestamp.thread) {
        /* transfer/hazard.c compares a get with its own core's pending puts. */
        return state->epoch != EPOCH_NEVER || (access->flags & (ACCESS_DMA | ACCESS_WRITES)) == ACCESS_DMA;
    }
    return state->epoch <= access->timestamp.vector->epochs[state->thread];
}

static bool conflicts(const struct shadow_state *state, const struct shared_access *access)
{
    unsigned meant = ACCESS_VOLATILE | ACCESS_ATOMIC;
    bool agreed =
        (state->flags | access->flags) & ACCESS_ATOMIC && state->flags & meant && access->flags & meant;
    return state->epoch && !agreed && !happens_before(state, access);
}

static struct shadow_state state_of(const struct shared_access *access)
{
    return (struct shadow_state){
        .site = access->site,
        .vector = access->flags & ACCESS_WRITES ? access->timestamp.vector : NULL,
        .began = access->timestamp.epoch,
        .epoch = access->timestamp.epoch,
        .thread = access->timestamp.thread,
        .flags = access->flags,
    };
}

static uint32_t add_read(struct access_history *history, struct shadow_state read, uint32_t earlier,
                         uint32_t write)
{
    read.earlier = earlier;
    read.write = write;
    read.reads = history->states[earlier].reads + 1;
    return add_state(history, read);
}

/* Copies a list of reads, keeping only each thread's last one. */
static uint32_t shorten(struct access_history *history, uint32_t reads)
{
    bool seen[THREADS] = {false};
    uint32_t kept[THREADS];
    int count = 0;
    for (; reads; reads = history->states[reads].earlier) {
        if (!seen[history->states[reads].thread]) {
            seen[history->states[reads].thread] = true;
            kept[count++] = reads;
        }
    }
    while (count--) {
        struct shadow_state read = history->states[kept[count]];
        reads = add_read(history, read, reads, read.write);
    }
    return reads;
}

static uint32_t after_read(struct access_history *history, const struct shared_access *access, uint32_t from,
                           const char *address)
{
    const struct shadow_state *states = history->states;
    uint32_t write = states[from].write;
    if (conflicts(&states[write], access) && !(states[write].flags & ACCESS_REPEATS)) {
        history->conflict(history, access, &states[write], address, false);
    }
    if (states[from].thread == access->timestamp.thread && states[from].epoch == access->timestamp.epoch) {
        return from;
    }
    uint32_t earlier = from == write ? 0 : from;
    while (earlier && (happens_before(&states[earlier], access) ||
                       (history->is_lossy && states[earlier].reads >= LOSSY_READS))) {
        earlier = states[earlier].earlier;
    }
    if (states[earlier].reads >= MOST_READS) {
        earlier = shorten(history, earlier);
    }
    return add_read(history, state_of(access), earlier, write);
}

static bool has_digest(const char *address, size_t bytes, uint64_t wanted)
{
    if (bytes < sizeof wanted) {
        return memcmp(address, &wanted, bytes) == 0;
    }
    uint64_t digest = 0;
    for (size_t at = 0; at + sizeof digest <= bytes; at += sizeof digest) {
        uint64_t lane;
        memcpy(&lane, address + at, sizeof lane);
        digest = digest * SWEMU_DIGEST_FACTOR + lane;
    }
    /* On the machine, a place in LDM has one address on all cores. */
    return digest == wanted || (bytes == sizeof(void *) && this_core &&
                                swemu_own_address((void *)digest) == swemu_own_address((void *)wanted));
}

static bool changes_nothing(const struct recording *recording, const char *address, size_t bytes)
{
    struct stored_content content = recording->access->content;
    if (content.form == CONTENT_COPY && recording->bytes == sizeof content.value) {
        memcpy(&content.value, (const char *)content.value, sizeof content.value);
        content.form = CONTENT_DIGEST;
    }
    switch (content.form) {
    case CONTENT_COPY:
        return memcmp(address, (const char *)content.value + (address - recording->address), bytes) == 0;
    case CONTENT_FILL:
        return *address == (char)content.value && memcmp(address, address + 1, bytes - 1) == 0;
    case CONTENT_DIGEST:
        return has_digest(recording->address, recording->bytes, content.value);
    default:
        return false;
    }
}

static struct shadow_transition *cached_transition(const struct recording *recording, uint32_t from,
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
    return cache_transition(&keyed, transition, key, add_state(recording->history, state));
}

static uint32_t next_state(void *context, uint32_t from, const char *address, size_t bytes)
{
    const struct recording *recording = context;
    struct access_history *history = recording->history;
    const struct shared_access *access = recording->access;
    bool known;
    struct shadow_transition *transition = cached_transition(recording, from, &known);
    if (known) {
        return transition->to;
    }
    if (!(access->flags & ACCESS_WRITES)) {
        return cache_transition(recording, transition, from, after_read(history, access, from, address));
    }

    const struct shadow_state *states = history->states;
    uint32_t write = states[from].write;
    uint32_t conflicting = write;
    if (!conflicts(&states[conflicting], access)) {
        conflicting = states[write].earlier;
    }
    if (write == access->put && write) {
        return write; /* blocks of one put that overlap */
    }
    if (conflicts(&states[conflicting], access)) {
        /* The outcome depends on the values, so this transition cannot be cached. */
        bool same_value = changes_nothing(recording, address, bytes);
        history->conflict(history, access, &states[conflicting], address, same_value);
        if (same_value && states[conflicting].earlier &&
            states[states[conflicting].earlier].thread != access->timestamp.thread) {
            conflicting = states[conflicting].earlier;
        }
        return write_state(recording, same_value ? conflicting : 0);
    }
    for (uint32_t read = from == write ? 0 : from; read; read = states[read].earlier) {
        if (conflicts(&states[read], access)) {
            history->conflict(history, access, &states[read], address, false);
        }
    }
    return cache_transition(recording, transition, from, write_state(recording, 0));
}

void history_record(struct access_history *history, const struct shared_access *access, const char *address,
                    size_t bytes)
{
    if (weight_of(history) > history->collect_at) {
        collect(history);
    }
    struct recording recording = {
        history, access, address, bytes,
        actor_key(access->timestamp.epoch, access->timestamp.thread, access->flags)};
    shadow_update(&history->shadow, address, bytes, next_state, &recording);
}

static uint32_t to_empty_state(void *context, uint32_t from, const char *address, size_t bytes)
{
    (void)context, (void)from, (void)address, (void)bytes;
    return 0;
}

void history_forget(struct access_history *history, const char *address, size_t bytes)
{
    shadow_update(&history->shadow, address, bytes, to_empty_state, NULL);
}

struct shadow_state *history_last_write(const struct access_history *history, const char *address)
{
    return &history->states[history->states[shadow_get(&history->shadow, address)].write];
}

void history_acquire(struct access_history *history, struct thread_clock *clock, const char *address)
{
    struct shadow_state *write = history_last_write(history, address);
    if (write->epoch && write->thread != clock->now.thread) {
        write->epoch =
            write->began; /* a put whose data is visible has ended, even if its core has not waited */
        clock_acquire(clock, (struct timestamp){write->vector, write->began, write->thread});
    }
}

uint32_t history_open_put(struct access_history *history, site_t site, struct timestamp issued)
{
    return add_state(history, (struct shadow_state){.site = site,
                                                    .vector = issued.vector,
                                                    .began = issued.epoch,
                                                    .epoch = EPOCH_NEVER,
                                                    .thread = issued.thread,
                                                    .flags = ACCESS_WRITES | ACCESS_DMA | ACCESS_PINNED});
}

void history_close_put(struct access_history *history, uint32_t put, int32_t epoch)
{
    if (history->states[put].epoch == EPOCH_NEVER) {
        history->states[put].epoch = epoch;
    }
}

void history_drop_put(struct access_history *history, uint32_t put)
{
    history->states[put].flags &= ~ACCESS_PINNED;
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
    struct shadow_state state = history->states[put];
    struct shared_access access = {
        .site = state.site,
        .timestamp = {state.vector, state.epoch, state.thread},
        .flags = ACCESS_WRITES | ACCESS_DMA,
        .serial = state.vector ? state.vector->serial : 0,
    };
    struct recording recording = {history, &access, address, bytes,
                                  actor_key(state.epoch, state.thread, access.flags)};
    shadow_update(&history->shadow, address, bytes, share,
                  &(struct sharing){put, write_state(&recording, 0)});
}

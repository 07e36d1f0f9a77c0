#include "check/history.h"

#include "abi/check_hooks.h"
#include "abi/hooks.h"
#include "check/storage.h"
#include "engine/core.h"

#include <string.h>

/* Sizes are in states. A knowledge weighs as much as 8 of them. */
enum {
    KNOWLEDGE_WEIGHT = 8,
    COLLECT_AT_LEAST = 1 << 18,
    FRUGAL_ABOVE = 1 << 21,
    MOST_READS = 2 * AGENTS,
    FRUGAL_READS = 2,
};

struct recording {
    struct history *history;
    const struct deed *deed;
    const char *address;
    size_t bytes;
    uint64_t actor;
};

void history_start(struct history *history)
{
    cells_start(&history->cells);
    history->states = storage_grow(NULL, &history->state_capacity, 0, sizeof *history->states);
    history->states[0] = (struct state){0};
    history_clear(history);
}

void history_clear(struct history *history)
{
    cells_clear(&history->cells);
    for (size_t i = 1; i < history->state_count; i++) {
        knowledge_drop(history->states[i].knowledge);
    }
    history->state_count = 1;
    history->live_count = 0;
    history->first_free = 0;
    history->collect_at = COLLECT_AT_LEAST;
    history->frugal = false;
}

static uint32_t add_state(struct history *history, struct state state)
{
    uint32_t id = history->first_free;
    if (id) {
        history->first_free = history->states[id].earlier;
    } else {
        history->states =
            storage_grow(history->states, &history->state_capacity, history->state_count, sizeof state);
        id = history->state_count++;
    }
    if (state.flags & DEED_WRITES) {
        state.write = id;
    }
    if (state.knowledge) {
        knowledge_hold(state.knowledge);
    }
    history->states[id] = state;
    history->live_count++;
    return id;
}

static void mark(void *context, uint32_t id)
{
    struct state *states = context;
    while (id && !(states[id].flags & DEED_MARKED)) {
        states[id].flags |= DEED_MARKED;
        id = states[id].earlier ? states[id].earlier : states[id].write;
    }
}

static size_t weight_of(const struct history *history)
{
    return history->live_count + KNOWLEDGE_WEIGHT * knowledge_count;
}

static void collect(struct history *history)
{
    cells_visit(&history->cells, mark, history->states);
    for (uint32_t id = 1; id < history->state_count; id++) {
        struct state *state = &history->states[id];
        if (state->epoch && !(state->flags & (DEED_MARKED | DEED_PINNED))) {
            knowledge_drop(state->knowledge);
            *state = (struct state){.earlier = history->first_free};
            history->first_free = id;
            history->live_count--;
        }
        state->flags &= ~DEED_MARKED;
    }
    memset(history->steps, 0, sizeof history->steps);

    /* The next collection comes late enough to pay for its walk over the cells. */
    size_t weight = weight_of(history);
    history->collect_at =
        2 * weight + COLLECT_AT_LEAST + history->cells.used_count + history->cells.words.count;
    history->frugal |= weight > FRUGAL_ABOVE;
}

static bool comes_before(const struct state *state, const struct deed *deed)
{
    if (state->agent == deed->moment.agent) {
        /* The list of transfers in flight compares a get with its own core's puts. */
        return state->epoch != EPOCH_NEVER || (deed->flags & (DEED_DMA | DEED_WRITES)) == DEED_DMA;
    }
    return state->epoch <= deed->moment.knowledge->over[state->agent];
}

static bool conflicts(const struct state *state, const struct deed *deed)
{
    unsigned meant = DEED_VOLATILE | DEED_ATOMIC;
    bool agreed = (state->flags | deed->flags) & DEED_ATOMIC && state->flags & meant && deed->flags & meant;
    return state->epoch && !agreed && !comes_before(state, deed);
}

static struct state state_of(const struct deed *deed)
{
    return (struct state){
        .site = deed->site,
        .knowledge = deed->flags & DEED_WRITES ? deed->moment.knowledge : NULL,
        .began = deed->moment.epoch,
        .epoch = deed->moment.epoch,
        .agent = deed->moment.agent,
        .flags = deed->flags,
    };
}

static uint32_t add_read(struct history *history, struct state read, uint32_t earlier, uint32_t write)
{
    read.earlier = earlier;
    read.write = write;
    read.reads = history->states[earlier].reads + 1;
    return add_state(history, read);
}

/* Keeps each agent's last read. */
static uint32_t shorten(struct history *history, uint32_t reads)
{
    bool seen[AGENTS] = {false};
    uint32_t kept[AGENTS];
    int count = 0;
    for (; reads; reads = history->states[reads].earlier) {
        if (!seen[history->states[reads].agent]) {
            seen[history->states[reads].agent] = true;
            kept[count++] = reads;
        }
    }
    while (count--) {
        struct state read = history->states[kept[count]];
        reads = add_read(history, read, reads, read.write);
    }
    return reads;
}

static uint32_t after_read(struct history *history, const struct deed *deed, uint32_t from,
                           const char *address)
{
    const struct state *states = history->states;
    uint32_t write = states[from].write;
    if (conflicts(&states[write], deed) && !(states[write].flags & DEED_REPEATS)) {
        history->conflict(history, deed, &states[write], address, false);
    }
    if (states[from].agent == deed->moment.agent && states[from].epoch == deed->moment.epoch) {
        return from;
    }
    uint32_t earlier = from == write ? 0 : from;
    while (earlier && (comes_before(&states[earlier], deed) ||
                       (history->frugal && states[earlier].reads >= FRUGAL_READS))) {
        earlier = states[earlier].earlier;
    }
    if (states[earlier].reads >= MOST_READS) {
        earlier = shorten(history, earlier);
    }
    return add_read(history, state_of(deed), earlier, write);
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
    struct content content = recording->deed->content;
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

static struct step *known_step(const struct recording *recording, uint32_t from, bool *known)
{
    const struct deed *deed = recording->deed;
    struct step *step = history_step(recording->history, deed->site, recording->actor, from);
    *known = step->from == from && step->site == deed->site && step->actor == recording->actor &&
             step->serial == deed->serial;
    return step;
}

static uint32_t note_step(const struct recording *recording, struct step *step, uint32_t from, uint32_t to)
{
    *step = (struct step){recording->deed->site, recording->deed->serial, recording->actor, from, to, 0};
    return to;
}

/* The state that a write leaves is the same whatever it overwrites, as long as it has no rival. */
static uint32_t write_state(const struct recording *recording, uint32_t rival)
{
    const struct deed *deed = recording->deed;
    if (deed->put && !rival) {
        return deed->put;
    }
    bool known;
    uint32_t key = rival ? rival | CELLS_DIVIDED : 0;
    struct recording keyed = *recording;
    keyed.actor |= rival ? DEED_REPEATS : 0;
    struct step *step = known_step(&keyed, key, &known);
    if (known) {
        return step->to;
    }
    struct state state = state_of(deed);
    state.flags |= rival ? DEED_REPEATS : 0;
    state.earlier = rival;
    return note_step(&keyed, step, key, add_state(recording->history, state));
}

static uint32_t take_step(void *context, uint32_t from, const char *address, size_t bytes)
{
    const struct recording *recording = context;
    struct history *history = recording->history;
    const struct deed *deed = recording->deed;
    bool known;
    struct step *step = known_step(recording, from, &known);
    if (known) {
        return step->to;
    }
    if (!(deed->flags & DEED_WRITES)) {
        return note_step(recording, step, from, after_read(history, deed, from, address));
    }

    const struct state *states = history->states;
    uint32_t write = states[from].write;
    uint32_t rival = write;
    if (!conflicts(&states[rival], deed)) {
        rival = states[write].earlier;
    }
    if (write == deed->put && write) {
        return write; /* blocks of one put that overlap */
    }
    if (conflicts(&states[rival], deed)) {
        /* The verdict depends on the values, so the step cannot be noted. */
        bool same_value = changes_nothing(recording, address, bytes);
        history->conflict(history, deed, &states[rival], address, same_value);
        if (same_value && states[rival].earlier &&
            states[states[rival].earlier].agent != deed->moment.agent) {
            rival = states[rival].earlier;
        }
        return write_state(recording, same_value ? rival : 0);
    }
    for (uint32_t read = from == write ? 0 : from; read; read = states[read].earlier) {
        if (conflicts(&states[read], deed)) {
            history->conflict(history, deed, &states[read], address, false);
        }
    }
    return note_step(recording, step, from, write_state(recording, 0));
}

void history_record(struct history *history, const struct deed *deed, const char *address, size_t bytes)
{
    if (weight_of(history) > history->collect_at) {
        collect(history);
    }
    struct recording recording = {history, deed, address, bytes,
                                  deed_actor(deed->moment.epoch, deed->moment.agent, deed->flags)};
    cells_update(&history->cells, address, bytes, take_step, &recording);
}

static uint32_t untouched(void *context, uint32_t from, const char *address, size_t bytes)
{
    (void)context, (void)from, (void)address, (void)bytes;
    return 0;
}

void history_forget(struct history *history, const char *address, size_t bytes)
{
    cells_update(&history->cells, address, bytes, untouched, NULL);
}

struct state *history_last_write(const struct history *history, const char *address)
{
    return &history->states[history->states[cells_get(&history->cells, address)].write];
}

void history_learn(struct history *history, struct clock *clock, const char *address)
{
    struct state *write = history_last_write(history, address);
    if (write->epoch && write->agent != clock->now.agent) {
        write->epoch = write->began; /* a put that can be seen is over, whatever its own core knows */
        clock_acquire(clock, (struct moment){write->knowledge, write->began, write->agent});
    }
}

uint32_t history_open_put(struct history *history, site_t site, struct moment issued)
{
    return add_state(history, (struct state){.site = site,
                                             .knowledge = issued.knowledge,
                                             .began = issued.epoch,
                                             .epoch = EPOCH_NEVER,
                                             .agent = issued.agent,
                                             .flags = DEED_WRITES | DEED_DMA | DEED_PINNED});
}

void history_close_put(struct history *history, uint32_t put, int32_t epoch)
{
    if (history->states[put].epoch == EPOCH_NEVER) {
        history->states[put].epoch = epoch;
    }
}

void history_drop_put(struct history *history, uint32_t put)
{
    history->states[put].flags &= ~DEED_PINNED;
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

void history_share_put(struct history *history, uint32_t put, const char *address, size_t bytes)
{
    struct state state = history->states[put];
    struct deed deed = {
        .site = state.site,
        .moment = {state.knowledge, state.epoch, state.agent},
        .flags = DEED_WRITES | DEED_DMA,
        .serial = state.knowledge ? state.knowledge->serial : 0,
    };
    struct recording recording = {history, &deed, address, bytes,
                                  deed_actor(state.epoch, state.agent, deed.flags)};
    cells_update(&history->cells, address, bytes, share, &(struct sharing){put, write_state(&recording, 0)});
}

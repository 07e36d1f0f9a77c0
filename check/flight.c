#include "check/flight.h"

#include "check/agent.h"
#include "check/storage.h"

enum {
    REQUESTS_KEPT = 4096, /* on one word: a loop that never waits must not fill the memory */
    FLAG_BYTES = 256,     /* a longer transfer is taken for data, unless a loop plainly waits on it */
    FLAGS_IN_A_ROUND = 8,
};

static struct flight *free_flights;

static void let_go(struct flight *flight)
{
    if (--flight->holders == 0) {
        knowledge_drop(flight->issued.knowledge);
        flight->next = free_flights;
        free_flights = flight;
    }
}

static void record_landed(struct agent *agent)
{
    while (agent->flights.landed) {
        struct flight *flight = agent->flights.landed;
        agent->flights.landed = flight->next;
        if (!flight->polls) {
            footprint_record_get(agent, flight);
        }
        let_go(flight);
    }
}

/* From here on, other agents may be ordered after the transfer. */
static void finish(struct agent *agent, struct flight *flight)
{
    flight->finished = clock_stamp(&agent->clock);
    if (flight->put) {
        history_close_put(agent->history, flight->put, flight->finished);
    }
    claims_finish(agent, flight, flight->finished);
}

static void finish_early(struct agent *agent, struct flight *flight)
{
    if (!flight->finished) {
        finish(agent, flight);
        if (!flight->put && !flight->polls) {
            footprint_record_get(agent, flight);
        }
    }
}

void flights_publish(struct agent *agent)
{
    struct flights *flights = &agent->flights;
    flights->unpublished = false;
    record_landed(agent);
    for (int i = 0; i < flights->word_count; i++) {
        struct flight *flight = flights->words[i].first;
        for (int n = flights->words[i].retired; n < flights->words[i].presumed; n++, flight = flight->next) {
            finish_early(agent, flight);
        }
    }
}

static void unmark_ldm(struct agent *agent, const struct flight *gone)
{
    marks_change(gone->transfer.ldm, gone->ldm_bytes, 0, MARK_FLIGHT);
    for (int i = 0; agent->flights.overlapping && i < agent->flights.word_count; i++) {
        for (struct flight *flight = agent->flights.words[i].first; flight; flight = flight->next) {
            if (flight->own_ldm && ranges_overlap(flight->transfer.ldm, flight->ldm_bytes, gone->transfer.ldm,
                                                  gone->ldm_bytes)) {
                marks_change(flight->transfer.ldm, flight->ldm_bytes, MARK_FLIGHT, 0);
                if (flight->transfer.ldm == gone->transfer.ldm && flight->ldm_bytes >= gone->ldm_bytes) {
                    return;
                }
            }
        }
    }
}

static void retire(struct agent *agent, struct flight *flight)
{
    bool landed = !flight->finished && !flight->put;
    flight->retired = true;
    if (!flight->finished) {
        finish(agent, flight);
    }
    if (flight->own_ldm) {
        unmark_ldm(agent, flight);
        agent->claims.first_touches[tag_at(flight->transfer.ldm)] = (struct touch){
            flight->transfer.ldm, flight->ldm_bytes, flight->transfer.site, flight->finished, !flight->put};
    }
    if (flight->put) {
        if (agent->history->frugal && flight->transfer.bytes <= FLAG_BYTES) {
            footprint_share_put(agent, flight);
        }
        history_drop_put(agent->history, flight->put);
    }
    if (!landed) {
        let_go(flight);
        return;
    }
    if (flight->polls) {
        footprint_take_for_poll(agent, flight);
    }
    flight->next = agent->flights.landed;
    agent->flights.landed = flight;
    agent->flights.unpublished = true;
}

void flights_retire(struct agent *agent, struct reply_word *word, int count)
{
    for (; word->retired < count; word->retired++) {
        struct flight *flight = word->first;
        word->first = flight->next;
        retire(agent, flight);
    }
    if (!word->first) {
        marks_change((const char *)word->address, WORD_BYTES, 0, MARK_REPLY);
        *word = agent->flights.words[--agent->flights.word_count];
    }
}

void flights_retire_replied(struct agent *agent)
{
    for (int i = agent->flights.word_count; i-- > 0;) {
        struct reply_word *word = &agent->flights.words[i];
        if (word->replies == word->requests) {
            flights_retire(agent, word, word->requests);
        }
    }
}

struct reply_word *flights_word(const struct agent *agent, const volatile void *address)
{
    for (int i = 0; *marks_at(address) & MARK_REPLY && i < agent->flights.word_count; i++) {
        if (agent->flights.words[i].address == address) {
            return &agent->flights.words[i];
        }
    }
    return NULL;
}

/* What was issued before a fence is over once anything that was issued after it is. */
static void retire_before(struct agent *agent, uint64_t fence)
{
    for (int i = agent->flights.word_count; i-- > 0;) {
        struct reply_word *word = &agent->flights.words[i];
        int count = word->retired;
        for (const struct flight *flight = word->first; flight && flight->serial < fence;
             flight = flight->next) {
            count++;
        }
        flights_retire(agent, word, count);
    }
}

void flights_see_reply(struct agent *agent, struct reply_word *word, int64_t enough, site_t site)
{
    word->wait_site = site;
    word->wait_value = *word->address;
    int64_t luck = enough >= 0 && word->wait_value > enough ? word->wait_value - enough : 0;
    int64_t promised = word->replies - luck;
    if (promised < word->requests) {
        if (promised > word->presumed) {
            word->presumed = (int)promised;
            agent->flights.unpublished = true;
        }
        return;
    }
    uint64_t fence = word->last->fence;
    flights_retire(agent, word, word->requests);
    if (fence) {
        retire_before(agent, fence);
    }
}

void flights_see_flag(struct agent *agent, const char *address, bool waits)
{
    for (struct flight *flight = agent->flights.landed; flight; flight = flight->next) {
        if (!flight->polls && (waits || flight->transfer.bytes <= FLAG_BYTES) &&
            ranges_overlap(flight->transfer.ldm, flight->ldm_bytes, address, 1)) {
            footprint_take_for_poll(agent, flight);
        }
    }
}

/* A core that gets the same few bytes again, and has written nothing meanwhile, is waiting for a change: in
 * those, or in the others of that round. */
static bool repeats_get(struct agent *agent, const struct transfer *transfer)
{
    struct flight *same = agent->flights.landed;
    while (same && (same->transfer.site != transfer->site || same->transfer.memory != transfer->memory)) {
        same = same->next;
    }
    if (!same || transfer->bytes > FLAG_BYTES) {
        return false;
    }
    for (struct flight *look = agent->flights.landed; look != same->next; look = look->next) {
        look->polls |= look->transfer.bytes <= FLAG_BYTES;
    }
    return true;
}

/* Whether the gets that have landed, and one more, may be one round of looks at flags. */
static bool may_be_round(const struct agent *agent, const struct transfer *transfer)
{
    int count = 0;
    for (const struct flight *look = agent->flights.landed; look; look = look->next) {
        if (look->transfer.bytes > FLAG_BYTES || ++count == FLAGS_IN_A_ROUND) {
            return false;
        }
    }
    return transfer->bytes <= FLAG_BYTES;
}

static struct aim take_aim(struct agent *agent, const char *address)
{
    for (int i = 0; i < 2; i++) {
        struct aim aim = agent->flights.aims[i];
        if (aim.address == address) {
            agent->flights.aims[i].address = NULL;
            return aim;
        }
    }
    return (struct aim){.address = address, .flags = SWEMU_ACCESS_TAG};
}

static void begin_in_ldm(struct agent *agent, struct flight *flight, const struct aim *aim)
{
    const struct transfer *transfer = &flight->transfer;
    struct access access = {.address = transfer->ldm,
                            .base = aim->base,
                            .bytes = flight->ldm_bytes,
                            .flags = aim->flags & (SWEMU_ACCESS_EXACT | SWEMU_ACCESS_TAG),
                            .writes = transfer_is_get(transfer),
                            .transfer = true,
                            .site = transfer->site};
    bool inside = objects_check_bounds(agent, &access);
    if (!flight->own_ldm) {
        return;
    }
    unsigned marks = marks_in(access.address, access.bytes);
    if (inside && marks & (MARK_FLIGHT | MARK_REPLY)) {
        flights_check_ldm(agent, &access, marks);
    }
    if (inside && marks & MARK_CLAIM) {
        claims_check(agent, &access);
    }
    if (inside && marks & MARK_UNWRITTEN && !access.writes) {
        objects_check_written(agent, &access);
    }
    agent->objects.fetched[tag_at(access.address)] |= access.writes;
    agent->flights.overlapping =
        marks & MARK_FLIGHT || (agent->flights.overlapping && agent->flights.word_count);
    marks_change(access.address, access.bytes, MARK_FLIGHT, access.writes ? MARK_UNWRITTEN : 0);
}

static void enlist(struct agent *agent, struct flight *flight)
{
    struct flights *flights = &agent->flights;
    struct reply_word *word = flights_word(agent, flight->transfer.reply);
    if (word) {
        word->last->next = flight;
    } else {
        flights->words =
            storage_grow(flights->words, &flights->word_capacity, flights->word_count, sizeof *word);
        word = &flights->words[flights->word_count++];
        *word = (struct reply_word){
            .address = flight->transfer.reply, .first = flight, .first_serial = flight->serial};
        marks_change((const char *)word->address, WORD_BYTES, MARK_REPLY, 0);
    }
    word->last = flight;
    if (++word->requests - word->retired > REQUESTS_KEPT) {
        flights_retire(agent, word, word->retired + 1);
    }
}

void flights_issued(struct core *core, struct transfer *transfer)
{
    struct agent *agent = agent_of(core);
    struct aim ldm_aim = take_aim(agent, transfer->ldm);
    struct aim memory_aim = take_aim(agent, transfer->memory);
    bool get = transfer_is_get(transfer);
    bool repeats = get && repeats_get(agent, transfer);
    if (!get) {
        agent_publish(agent, false);
    } else if (!may_be_round(agent, transfer)) {
        record_landed(agent);
    }

    struct flight *flight = free_flights ? free_flights : storage_zeroed(sizeof *flight);
    free_flights = flight->next;
    uint64_t cores = transfer_cores(core, transfer);
    clock_stamp(&agent->clock);
    *flight = (struct flight){
        .transfer = *transfer,
        .ldm_bytes = transfer_ldm_bytes(transfer),
        .other_cores = cores & ~core_bit(core->number),
        .issued = agent->clock.now,
        .serial = clock_new_serial(),
        .fence = agent->flights.fence,
        .holders = 2,
        .own_ldm = cores & core_bit(core->number),
        .polls = repeats || (get && ldm_aim.flags & SWEMU_ACCESS_WAIT),
    };
    knowledge_hold(flight->issued.knowledge);
    transfer->listener_data = flight;
    flight->repeats = flight->other_cores && claims_find_repeat(agent, flight);
    footprint_find_span(core, flight);
    begin_in_ldm(agent, flight, &ldm_aim);
    objects_check_reply(agent, (const char *)transfer->reply, transfer->site);
    flights_check_memory(agent, flight, &memory_aim);
    claims_issue(agent, flight);
    if (!get) {
        /* Any put may turn out to be a flag. */
        struct moment issued = flight->issued;
        if (agent->history->frugal && transfer->bytes > FLAG_BYTES) {
            issued.knowledge = NULL;
        }
        flight->put = history_open_put(agent->history, transfer->site, issued);
        agent->clock.closed = !agent->history->frugal;
    }
    enlist(agent, flight);
}

void flights_replied(struct core *core, struct transfer *transfer, enum reply_cause cause)
{
    struct agent *agent = agent_of(core);
    struct flight *flight = transfer->listener_data;
    if (!flight) {
        return;
    }
    struct reply_word *word = flights_word(agent, transfer->reply);
    if (word && flight->serial >= word->first_serial) {
        word->replies++;
        /* There is no seeing whether unobserved code waits. */
        if ((cause == REPLY_AT_ONCE || agent->blind) && word->replies == word->requests) {
            flights_retire(agent, word, word->requests);
        }
    }
    let_go(flight);
}

void flights_fence(struct core *core, site_t site)
{
    (void)site;
    struct agent *agent = agent_of(core);
    agent->flights.fence = clock_new_serial();
    for (int i = 0; i < agent->flights.word_count; i++) {
        for (struct flight *flight = agent->flights.words[i].first; flight; flight = flight->next) {
            finish_early(agent, flight);
        }
    }
}

#include "check/flight.h"

#include "check/agent.h"
#include "check/findings.h"
#include "check/wording.h"

enum {
    COMPARED_IN_MEMORY = 32, /* transfers in flight that each new one is compared with, on a word */
};

static int position_of(const struct reply_word *word, const struct flight *flight)
{
    int position = word->retired;
    for (const struct flight *at = word->first; at != flight; at = at->next) {
        position++;
    }
    return position;
}

/* Says which wait fell short, and what to wait for. */
static void explain_wait(const struct agent *agent, const struct reply_word *word,
                         const struct flight *flight, struct finding *finding)
{
    const struct flights *flights = &agent->flights;
    struct words name = wording_address((const char *)word->address);
    if (word->wait_site) {
        finding_note(finding, findings_place(word->wait_site),
                     "this wait was content with %s at %u, with %d of its %d requests unanswered", name.text,
                     word->wait_value, word->requests - word->presumed, word->requests);
    } else if (flights->idle_serial > flight->serial) {
        finding_note(finding, findings_place(flights->idle_site),
                     "this waits on %s, but the transfer replies to %s",
                     wording_address(flights->idle_word).text, name.text);
    }
    finding_help(finding, "wait until %s reaches %u", name.text,
                 *word->address + word->requests - word->replies);
}

static void report_order(const struct agent *agent, const struct reply_word *word,
                         const struct flight *flight, site_t use)
{
    struct finding *finding = findings_open(KIND_DMA_ORDER, word->wait_site, agent->core->number);
    if (finding) {
        wording_note_issue(finding, &flight->transfer);
        finding_note(finding, findings_place(use), "it is taken to have finished here");
        finding_help(finding, "give each buffer a reply word of its own");
        findings_file(finding,
                      "this wait covers only some of the requests on %s, which may finish in any order",
                      wording_address((const char *)word->address).text);
    }
}

/* Returns the finding to file, if any. A transfer that is presumed over is retired instead. */
static struct finding *open_hazard(struct agent *agent, struct reply_word *word, const struct flight *flight,
                                   site_t site, bool by_transfer)
{
    if (position_of(word, flight) < word->presumed) {
        report_order(agent, word, flight, site);
        flights_retire(agent, word, word->presumed);
        return NULL;
    }
    word->reported = true;
    struct finding *finding =
        findings_open(by_transfer ? KIND_DMA_OVERLAP : KIND_DMA_NOT_WAITED, site, agent->core->number);
    if (finding) {
        wording_note_issue(finding, &flight->transfer);
        explain_wait(agent, word, flight, finding);
    }
    return finding;
}

static void check_reply_store(struct agent *agent, struct reply_word *word, const struct access *access)
{
    if (!access->writes ||
        !ranges_overlap((const char *)word->address, WORD_BYTES, access->address, access->bytes)) {
        return;
    }
    word->reported = true;
    struct finding *finding = findings_open(KIND_DMA_REPLY_CLEARED, access->site, agent->core->number);
    if (finding) {
        wording_note_issue(finding, &word->last->transfer);
        finding_help(finding,
                     "the reply may come before this store and be lost, or after it and end a later wait "
                     "too soon; clear the word before the request, and wait before using it again");
        findings_file(finding, "reply word %s is overwritten while a request on it has not been waited for",
                      wording_address((const char *)word->address).text);
    }
}

static const struct flight *conflict_in_ldm(const struct agent *agent, const struct reply_word *word,
                                            const struct access *access)
{
    for (const struct flight *flight = word->first; flight; flight = flight->next) {
        if (flight->own_ldm && (access->writes || !flight->put) &&
            !(access->transfer && flight->serial < agent->flights.fence) &&
            ranges_overlap(flight->transfer.ldm, flight->ldm_bytes, access->address, access->bytes)) {
            return flight;
        }
    }
    return NULL;
}

void flights_check_ldm(struct agent *agent, const struct access *access, unsigned marks)
{
    for (int i = agent->flights.word_count; i-- > 0;) {
        struct reply_word *word = &agent->flights.words[i];
        if (marks & MARK_REPLY) {
            check_reply_store(agent, word, access);
        }
        const struct flight *flight = marks & MARK_FLIGHT ? conflict_in_ldm(agent, word, access) : NULL;
        struct finding *finding =
            flight ? open_hazard(agent, word, flight, access->site, access->transfer) : NULL;
        if (finding && access->transfer) {
            findings_file(finding, "%s while an earlier %s is in flight on the same bytes",
                          wording_access(access, NULL).text, flight->put ? "put" : "get");
        } else if (finding) {
            findings_file(finding, "%s before its DMA has finished", wording_access(access, NULL).text);
        }
    }
}

/* Main memory as blocks of `bytes`, each `pitch` after the last, from `low` to `high`. */
struct comb {
    const char *low;
    const char *high;
    size_t bytes;
    size_t pitch;
};

/* An irregular layout counts as its first word, which is the one part that is sure. */
static struct comb comb_of(const struct flight *flight)
{
    const struct transfer *transfer = &flight->transfer;
    if (!transfer_is_strided(transfer)) {
        return (struct comb){flight->low, flight->high, transfer->bytes, transfer->bytes};
    }
    if (transfer->gap_bytes < 0 || (transfer->mode != MODE_PE && transfer->mode != MODE_BCAST)) {
        return (struct comb){transfer->memory, transfer->memory + WORD_BYTES, WORD_BYTES, WORD_BYTES};
    }
    return (struct comb){flight->low, flight->high, transfer->block_bytes,
                         (size_t)transfer->block_bytes + transfer->gap_bytes};
}

/* The first byte that the two share, or NULL. */
static const char *common_byte(struct comb one, struct comb other)
{
    const char *at = one.low > other.low ? one.low : other.low;
    const char *end = one.high < other.high ? one.high : other.high;
    while (at < end) {
        size_t in_one = (size_t)(at - one.low) % one.pitch;
        size_t in_other = (size_t)(at - other.low) % other.pitch;
        if (in_one >= one.bytes) {
            at += one.pitch - in_one;
        } else if (in_other >= other.bytes) {
            at += other.pitch - in_other;
        } else {
            return at;
        }
    }
    return NULL;
}

/* The history compares an access with the core's earlier puts; this covers the pairs that have a get. */
static void check_comb(struct agent *agent, struct comb comb, bool writes, bool by_transfer, site_t site)
{
    for (int i = agent->flights.word_count; i-- > 0;) {
        struct reply_word *word = &agent->flights.words[i];
        const struct flight *flight = word->first;
        const char *common = NULL;
        for (int n = 0; flight && n < COMPARED_IN_MEMORY; n++, flight = flight->next) {
            if (writes != (flight->put != 0) && flight->low < comb.high && comb.low < flight->high &&
                !(by_transfer && flight->serial < agent->flights.fence) &&
                (common = common_byte(comb, comb_of(flight)))) {
                break;
            }
        }
        struct finding *finding = common ? open_hazard(agent, word, flight, site, by_transfer) : NULL;
        if (finding) {
            findings_file(finding, "%s %s before an earlier %s it has finished",
                          !by_transfer ? "write to"
                          : writes     ? "put to"
                                       : "get from",
                          wording_address(common).text, writes ? "get from" : "put to");
        }
    }
}

void flights_check_store(struct agent *agent, const struct access *access)
{
    check_comb(agent,
               (struct comb){access->address, access->address + access->bytes, access->bytes, access->bytes},
               true, false, access->site);
}

/* A pointer of unknown history may have been moved out of its array on purpose, as Fortran's habits have it.
 * So it names the object only if it is its start, or if the transfer reaches that object. */
static const struct block *block_meant(struct block_cache *cache, const struct flight *flight,
                                       const struct aim *aim)
{
    const struct block *block = aim->base ? block_cached_at(cache, aim->base) : NULL;
    if (block &&
        (aim->flags & SWEMU_ACCESS_EXACT || (aim->base == block->address && flight->low >= aim->base) ||
         ranges_overlap(block->address, block->bytes, flight->low, flight->high - flight->low))) {
        return block;
    }
    block = block_cached_at(cache, flight->transfer.memory);
    return block ? block : block_cached_at(cache, flight->high - 1);
}

static void check_memory_bounds(struct agent *agent, const struct flight *flight, const struct aim *aim)
{
    const struct block *block = block_meant(&agent->blocks, flight, aim);
    if (!block) {
        return;
    }
    const char *end = block->address + words_in(block->address, block->bytes) * WORD_BYTES;
    bool before = flight->low < block->address;
    if ((!before && flight->high <= end) || !block_is_current(block)) {
        return;
    }
    struct finding *finding =
        findings_open(KIND_DMA_OUT_OF_BOUNDS, flight->transfer.site, agent->core->number);
    if (!finding) {
        return;
    }
    if (!block->name) {
        finding_note(finding, findings_place(block->site), "the block (%zu bytes) was allocated here",
                     block->bytes);
    }
    findings_file(finding, "%s of %d bytes %s %td bytes %s %s (%zu bytes)",
                  transfer_is_get(&flight->transfer) ? "get" : "put", flight->transfer.bytes,
                  before ? "starts" : "ends",
                  before ? block->address - flight->low : flight->high - (block->address + block->bytes),
                  before ? "before" : "past the end of", wording_block(block).text, block->bytes);
}

void flights_check_memory(struct agent *agent, const struct flight *flight, const struct aim *aim)
{
    check_memory_bounds(agent, flight, aim);
    check_comb(agent, comb_of(flight), !transfer_is_get(&flight->transfer), true, flight->transfer.site);
}

bool flights_find_touch(const struct agent *agent, const char *address, size_t bytes, struct touch *touch)
{
    for (int i = 0; i < agent->flights.word_count; i++) {
        for (const struct flight *flight = agent->flights.words[i].first; flight; flight = flight->next) {
            /* The owner's collective transfers are compared as claims. */
            if (!flight->other_cores &&
                ranges_overlap(flight->transfer.ldm, flight->ldm_bytes, address, bytes)) {
                *touch = (struct touch){flight->transfer.ldm, flight->ldm_bytes, flight->transfer.site,
                                        EPOCH_NEVER, !flight->put};
                return true;
            }
        }
    }
    return false;
}

static void abandon(struct agent *agent, struct reply_word *word, const struct flight *flight, site_t site,
                    const struct ldm_object *object)
{
    const struct transfer *transfer = &flight->transfer;
    struct finding *finding = word->reported || agent->blind
                                  ? NULL
                                  : findings_open(KIND_DMA_NEVER_WAITED, transfer->site, agent->core->number);
    if (finding) {
        if (object) {
            finding_note(finding, findings_place(site), "%s is %s here", wording_ldm_object(object).text,
                         object->region == LDM_HEAP ? "freed" : "gone");
        }
        explain_wait(agent, word, flight, finding);
        findings_file(finding, "the %s of %d bytes %s %s is never waited for", flight->put ? "put" : "get",
                      transfer->bytes, flight->put ? "to" : "from", wording_object(transfer->memory).text);
    }
    flights_retire(agent, word, word->requests);
}

void flights_object_destroyed(struct agent *agent, const struct ldm_object *object, site_t site)
{
    if (!(marks_in(object->address, object->bytes) & (MARK_FLIGHT | MARK_REPLY))) {
        return;
    }
    struct access all = {.address = object->address, .bytes = object->bytes, .writes = true};
    for (int i = agent->flights.word_count; i-- > 0;) {
        struct reply_word *word = &agent->flights.words[i];
        const struct flight *flight = conflict_in_ldm(agent, word, &all);
        if (flight && position_of(word, flight) < word->presumed) {
            report_order(agent, word, flight, site);
            flights_retire(agent, word, word->presumed);
            flight = conflict_in_ldm(agent, word, &all);
        }
        if (flight || ranges_overlap((const char *)word->address, WORD_BYTES, all.address, all.bytes)) {
            abandon(agent, word, flight ? flight : word->last, site, object);
        }
    }
}

void flights_kernel_end(struct agent *agent)
{
    while (agent->flights.word_count) {
        abandon(agent, agent->flights.words, agent->flights.words->last, NULL, NULL);
    }
    agent->flights.fence = 0;
    flights_publish(agent);
}

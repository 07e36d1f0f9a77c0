#include "check/transfer/hazard.h"

#include "check/base/cause.h"
#include "check/base/coverage.h"
#include "check/base/findings.h"
#include "check/base/gaps.h"
#include "check/base/wording.h"
#include "check/transfer/arrival.h"
#include "check/transfer/completion.h"

#include <string.h>

enum {
    COMPARED_IN_MEMORY = 64, /* how many reply words, and transfers on each, a new one is compared with */
};

static const char *engine_of(const struct pending_transfer *pending)
{
    return transfer_is_rma(&pending->transfer) ? "RMA" : "DMA";
}

/* One missing wait shows as several kinds. */
static struct finding *open_unwaited(const struct transfer_state *state,
                                     const struct pending_transfer *pending, enum kind kind,
                                     enum severity severity, site_t site)
{
    return cause_open((struct cause){KIND_DMA_NOT_WAITED, pending->transfer.site, pending->transfer.ldm},
                      kind, severity, site, state->core->number);
}

/* Says which wait fell short, and what to wait for. */
static void explain_wait(const struct transfer_state *state, const struct reply_word *word,
                         const struct pending_transfer *pending, struct finding *finding)
{
    if (transfer_hides_reply(&pending->transfer)) {
        finding_help(finding, "give the request a reply word, and wait on it");
        return;
    }
    struct words name = wording_address((const char *)word->address);
    if (word->wait_site) {
        finding_note(finding, findings_place(word->wait_site),
                     "this wait was content with %s at %u, with %d of its %d requests unanswered", name.text,
                     word->wait_value, word->requests - word->presumed, word->requests);
    } else if (state->idle_serial > pending->serial) {
        finding_note(finding, findings_place(state->idle_site),
                     "this waits on %s, but the transfer replies to %s",
                     wording_address(state->idle_word).text, name.text);
    }
    /* No count is right for a word that has been overwritten, or that other cores raise as well. */
    int32_t count = (int32_t)(*word->address + word->requests - word->replies);
    if (word->store_site) {
        finding_help(finding, "wait for the transfer's reply in %s, before that word is overwritten",
                     name.text);
    } else if (count <= 0 || arrival_is_expected(state, word->address)) {
        finding_help(finding, "wait for the transfer's reply in %s", name.text);
    } else {
        finding_help(finding, "wait until %s reaches %d", name.text, count);
    }
}

static void report_order(const struct transfer_state *state, const struct reply_word *word,
                         const struct pending_transfer *pending, site_t use)
{
    struct finding *finding = findings_open(KIND_DMA_ORDER, word->wait_site, state->core->number);
    if (finding) {
        wording_note_issue(finding, &pending->transfer);
        finding_note(finding, findings_place(use), "it is taken to have finished here");
        finding_help(finding, "give each buffer a reply word of its own");
        findings_report(finding,
                        "this wait covers only some of the requests on %s, which may finish in any order",
                        wording_address((const char *)word->address).text);
    }
}

/* Returns the finding to report, if any. A transfer that is presumed to be over gets dma-order, and is
 * retired. */
static struct finding *open_hazard(struct transfer_state *state, struct reply_word *word,
                                   const struct pending_transfer *pending, site_t site, bool by_transfer)
{
    if (pending->position < word->presumed) {
        report_order(state, word, pending, site);
        completion_retire(state, word, word->presumed);
        return NULL;
    }
    word->reported = true;
    struct finding *finding = open_unwaited(
        state, pending, by_transfer ? KIND_DMA_OVERLAP : KIND_DMA_NOT_WAITED, SEVERITY_ERROR, site);
    if (finding) {
        wording_note_issue(finding, &pending->transfer);
        explain_wait(state, word, pending, finding);
    }
    return finding;
}

/* After a finding about the missing wait itself, this would be its consequence. */
static void report_reply_store(struct transfer_state *state, struct reply_word *word)
{
    struct finding *finding =
        word->reported ? NULL : findings_open(KIND_DMA_REPLY_CLEARED, word->store_site, state->core->number);
    word->reported = true;
    if (finding) {
        wording_note_issue(finding, &word->last->transfer);
        finding_help(finding,
                     "the reply may come before this store and be lost, or after it and end a later wait "
                     "too soon; clear the word before the request, and wait before using it again");
        findings_report(finding, "reply word %s is overwritten while a request on it has not been waited for",
                        wording_address((const char *)word->address).text);
    }
}

/* If the requests need no wait, the store matters only once the core does wait. */
static void check_reply_store(struct transfer_state *state, const char *address, site_t site)
{
    arrival_check_store(state, address, site);
    struct reply_word *word = completion_retire_answered(state, address);
    if (word) {
        word->store_site = word->store_site ? word->store_site : site;
        if (!pending_needs_no_wait(word->last)) {
            report_reply_store(state, word);
        }
    }
}

void hazard_see_reply(struct transfer_state *state, const volatile void *address, int64_t enough, site_t site)
{
    if (!(*marks_at(address) & MARK_REPLY)) {
        return;
    }
    int64_t value = *(const volatile uint32_t *)address;
    int64_t surplus =
        arrival_see_count(state, address, enough >= 0 && value > enough ? value - enough : 0, site);
    struct reply_word *word = pending_reply_word(state, address);
    if (word && word->store_site) {
        report_reply_store(state, word);
    }
    if (word) {
        completion_see_reply(state, word, surplus, site);
    }
}

/* A loop that waits for the data itself is deliberate. Once it has seen the data, the get is over. */
static void check_poll(struct transfer_state *state, struct reply_word *word,
                       const struct pending_transfer *pending, const struct checked_access *access)
{
    struct finding *finding =
        open_unwaited(state, pending, KIND_DMA_NOT_WAITED, SEVERITY_WARNING, access->site);
    if (finding) {
        wording_note_issue(finding, &pending->transfer);
        finding_help(finding,
                     "the bytes of a transfer may arrive in any order: only its reply word says that "
                     "all of them have");
        findings_report(finding, "this loop polls %s, and not the reply word of the %s that fills it",
                        wording_object(access->address).text, engine_of(pending));
    }
    word->reported = true;
    if (pending->transfer.moved) {
        completion_retire(state, word, pending->position + 1);
    }
}

/* Leaves out the RMA requests that a peer has answered. */
static struct pending_transfer *conflict_in_ldm(struct transfer_state *state,
                                                const struct checked_access *access)
{
    for (;;) {
        struct pending_transfer *pending = pending_conflict(
            state, access->address, access->bytes, access->writes, access->transfer ? state->fence : 0);
        if (!pending || !pending_is_answered(pending, state->thread->clock.now)) {
            return pending;
        }
        pending_unmark(state, pending);
    }
}

static void check_buffer(struct transfer_state *state, const struct checked_access *access)
{
    struct pending_transfer *pending = conflict_in_ldm(state, access);
    struct reply_word *word = NULL;
    for (; pending; pending = conflict_in_ldm(state, access)) {
        word = pending_reply_word(state, pending->transfer.reply);
        if (pending->position >= word->presumed) {
            break;
        }
        open_hazard(state, word, pending, access->site, access->transfer);
    }
    if (!pending) {
        return;
    }
    if (access->flags & SWEMU_ACCESS_WAIT && !access->writes) {
        check_poll(state, word, pending, access);
        return;
    }
    struct finding *finding = open_hazard(state, word, pending, access->site, access->transfer);
    if (finding && access->transfer) {
        findings_report(finding, "%s while an earlier %s%s is in flight on the same bytes",
                        wording_access(access, NULL).text, transfer_is_rma(&pending->transfer) ? "RMA " : "",
                        pending_is_get(pending) ? "get" : "put");
    } else if (finding) {
        findings_report(finding, "%s before its %s has finished", wording_access(access, NULL).text,
                        engine_of(pending));
    }
}

void hazard_access_ldm(struct transfer_state *state, const struct checked_access *access, unsigned marks,
                       int64_t enough)
{
    const char *word = access->address - (uintptr_t)access->address % WORD_BYTES;
    if (marks & MARK_REPLY && !access->writes && !access->transfer) {
        hazard_see_reply(state, word, enough, access->site);
    }
    for (; marks & MARK_REPLY && access->writes && word < access->address + access->bytes;
         word += WORD_BYTES) {
        if (*marks_at(word) & MARK_REPLY) {
            check_reply_store(state, word, access->site);
        }
    }
    if (marks & MARK_PENDING) {
        check_buffer(state, access);
    }
}

/* Main memory as blocks of `bytes`, each `pitch` after the last, from `low` to `high`. */
struct strided_range {
    const char *low;
    const char *high;
    size_t bytes;
    size_t pitch;
};

/* An irregular layout counts as its first word, which is the one part that is sure. */
static struct strided_range range_of(const struct pending_transfer *pending)
{
    const struct transfer *transfer = &pending->transfer;
    if (!transfer_is_strided(transfer)) {
        return (struct strided_range){pending->low, pending->high, transfer->bytes, transfer->bytes};
    }
    if (transfer->gap_bytes < 0 || (transfer->mode != MODE_PE && transfer->mode != MODE_BCAST)) {
        return (struct strided_range){transfer->memory, transfer->memory + WORD_BYTES, WORD_BYTES,
                                      WORD_BYTES};
    }
    return (struct strided_range){pending->low, pending->high, transfer->block_bytes,
                                  (size_t)transfer->block_bytes + transfer->gap_bytes};
}

/* The first byte that the two share, or NULL. */
static const char *common_byte(struct strided_range one, struct strided_range other)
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
static void check_range(struct transfer_state *state, struct strided_range range, bool writes,
                        bool by_transfer, site_t site)
{
    if (range.high <= state->spans[writes].start || range.low >= state->spans[writes].end) {
        return;
    }
    int oldest = state->word_count > COMPARED_IN_MEMORY ? state->word_count - COMPARED_IN_MEMORY : 0;
    bool skips = oldest > 0;
    for (int i = state->word_count; i-- > oldest;) {
        struct reply_word *word = &state->words[i];
        const struct pending_transfer *pending = word->counts[writes] ? word->first : NULL;
        const char *common = NULL;
        for (int n = 0; pending && n < COMPARED_IN_MEMORY; n++, pending = pending->next) {
            if (writes == pending_is_get(pending) && pending->low < range.high && range.low < pending->high &&
                !(by_transfer && pending->serial < state->fence) &&
                (common = common_byte(range, range_of(pending)))) {
                break;
            }
        }
        skips |= pending && !common;
        struct finding *finding = common ? open_hazard(state, word, pending, site, by_transfer) : NULL;
        if (finding) {
            findings_report(finding, "%s %s before an earlier %s it has finished",
                            !by_transfer ? "write to"
                            : writes     ? "put to"
                                         : "get from",
                            wording_address(common).text, writes ? "get from" : "put to");
        }
    }
    if (skips) {
        gaps_note(GAP_TRANSFERS_FULL);
    }
}

void hazard_check_store(struct transfer_state *state, const struct checked_access *access)
{
    check_range(state,
                (struct strided_range){access->address, access->address + access->bytes, access->bytes,
                                       access->bytes},
                true, false, access->site);
}

/* Finds the block that a transfer is meant for. A pointer of unknown origin may have been moved out of its
 * array on purpose, for indices that start at 1. So it names the block only if it is its start, or if this
 * transfer or a recent one has reached that block through it. */
static const struct memory_block *block_meant(struct transfer_state *state,
                                              const struct pending_transfer *pending,
                                              const struct pointer_origin *origin)
{
    struct block_cache *cache = &state->objects->blocks;
    const struct memory_block *block = origin->base ? block_cached_at(cache, origin->base) : NULL;
    bool is_proven = false;
    for (int i = 0; block && i < BASES_PROVEN; i++) {
        is_proven |= state->proven[i].base == origin->base && state->proven[i].block == block->address;
    }
    if (block && !is_proven &&
        ranges_overlap(block->address, block->bytes, pending->low, pending->high - pending->low)) {
        state->proven[state->proven_count++ % BASES_PROVEN] =
            (struct proven_base){origin->base, block->address};
        return block;
    }
    if (block && (is_proven || origin->flags & SWEMU_ACCESS_EXACT ||
                  (origin->base == block->address && pending->low >= origin->base))) {
        return block;
    }
    block = block_cached_at(cache, pending->transfer.memory);
    if (block || !block_cached_at(cache, pending->high - 1)) {
        return block;
    }
    /* It starts between two blocks. At the very end of the first, it is a loop that has gone one step too
     * far. */
    block = block_cached_at(cache, pending->low - 1);
    return block ? block : block_cached_at(cache, pending->high - 1);
}

static void check_memory_bounds(struct transfer_state *state, struct pending_transfer *pending,
                                const struct pointer_origin *origin)
{
    const struct memory_block *block = block_meant(state, pending, origin);
    if (!block) {
        return;
    }
    const char *end = block->address + words_in(block->address, block->bytes) * WORD_BYTES;
    bool before = pending->low < block->address;
    if ((!before && pending->high <= end) || !block_is_current(block)) {
        return;
    }
    pending->overruns = true;
    pending->far_extent = (struct address_range){block->address, end};
    struct finding *finding =
        findings_open(KIND_DMA_OUT_OF_BOUNDS, pending->transfer.site, state->core->number);
    if (!finding) {
        return;
    }
    if (!block->name) {
        finding_note(finding, findings_place(block->site), "the block (%zu bytes) was allocated here",
                     block->bytes);
    }
    findings_report(finding, "%s of %d bytes %s %td bytes %s %s (%zu bytes)",
                    transfer_is_get(&pending->transfer) ? "get" : "put", pending->transfer.bytes,
                    before ? "starts" : "ends",
                    before ? block->address - pending->low : pending->high - (block->address + block->bytes),
                    before ? "before" : "past the end of", wording_block(block).text, block->bytes);
}

void hazard_check_memory(struct transfer_state *state, struct pending_transfer *pending,
                         const struct pointer_origin *origin)
{
    check_memory_bounds(state, pending, origin);
    check_range(state, range_of(pending), !transfer_is_get(&pending->transfer), true, pending->transfer.site);
}

/* An RMA put may outlast its kernel, but should not outlast its source. */
static void report_never_waited(struct transfer_state *state, struct reply_word *word,
                                const struct pending_transfer *pending, site_t site,
                                const struct ldm_object *object)
{
    const struct transfer *transfer = &pending->transfer;
    bool needs_no_wait = pending_needs_no_wait(pending);
    bool loses_buffer = object && pending->own_ldm &&
                        ranges_overlap(transfer->ldm, pending->ldm_bytes, object->address, object->bytes);
    struct finding *finding =
        word->reported || runs_unchecked_code(state->core) || (needs_no_wait && !loses_buffer)
            ? NULL
            : open_unwaited(state, pending, KIND_DMA_NEVER_WAITED,
                            needs_no_wait ? SEVERITY_WARNING : SEVERITY_ERROR, transfer->site);
    if (finding) {
        if (object) {
            finding_note(finding, findings_place(site), "%s is %s here", wording_ldm_object(object).text,
                         object->region == LDM_HEAP ? "freed" : "gone");
        }
        explain_wait(state, word, pending, finding);
        findings_report(finding, "the %s%s of %d bytes %s %s is never waited for",
                        transfer_is_rma(transfer) ? "RMA " : "", pending_is_get(pending) ? "get" : "put",
                        transfer->bytes, pending_is_get(pending) ? "from" : "to",
                        wording_object(transfer->memory).text);
    }
    completion_retire(state, word, word->requests);
}

void hazard_object_destroyed(struct transfer_state *state, const struct ldm_object *object, site_t site)
{
    if (!(marks_in(object->address, object->bytes) & (MARK_PENDING | MARK_REPLY))) {
        return;
    }
    struct checked_access all = {.address = object->address, .bytes = object->bytes, .writes = true};
    for (const struct pending_transfer *pending; (pending = conflict_in_ldm(state, &all));) {
        struct reply_word *word = pending_reply_word(state, pending->transfer.reply);
        if (pending->position < word->presumed) {
            open_hazard(state, word, pending, site, false);
        } else {
            report_never_waited(state, word, pending, site, object);
        }
    }
    for (int i = state->word_count; i-- > 0;) {
        struct reply_word *word = &state->words[i];
        if (ranges_overlap((const char *)word->address, WORD_BYTES, all.address, all.bytes)) {
            report_never_waited(state, word, word->last, site, object);
        }
    }
}

void hazard_kernel_end(struct transfer_state *state)
{
    while (state->word_count) {
        report_never_waited(state, state->words, state->words->last, NULL, NULL);
    }
    state->fence = 0;
    memset(state->proven, 0, sizeof state->proven);
    completion_publish(state);
}

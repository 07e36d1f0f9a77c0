#include "check/transfer/hazard.h"

#include "check/base/coverage.h"
#include "check/base/findings.h"
#include "check/base/wording.h"
#include "check/transfer/completion.h"

enum {
    COMPARED_IN_MEMORY = 32, /* how many of a reply word's transfers each new one is compared with */
};

static int position_of(const struct reply_word *word, const struct pending_transfer *pending)
{
    int position = word->retired;
    for (const struct pending_transfer *at = word->first; at != pending; at = at->next) {
        position++;
    }
    return position;
}

/* Says which wait fell short, and what to wait for. */
static void explain_wait(const struct transfer_state *state, const struct reply_word *word,
                         const struct pending_transfer *pending, struct finding *finding)
{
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
    finding_help(finding, "wait until %s reaches %u", name.text,
                 *word->address + word->requests - word->replies);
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
    if (position_of(word, pending) < word->presumed) {
        report_order(state, word, pending, site);
        completion_retire(state, word, word->presumed);
        return NULL;
    }
    word->reported = true;
    struct finding *finding =
        findings_open(by_transfer ? KIND_DMA_OVERLAP : KIND_DMA_NOT_WAITED, site, state->core->number);
    if (finding) {
        wording_note_issue(finding, &pending->transfer);
        explain_wait(state, word, pending, finding);
    }
    return finding;
}

static void check_reply_store(struct transfer_state *state, struct reply_word *word,
                              const struct checked_access *access)
{
    if (!access->writes ||
        !ranges_overlap((const char *)word->address, WORD_BYTES, access->address, access->bytes)) {
        return;
    }
    word->reported = true;
    struct finding *finding = findings_open(KIND_DMA_REPLY_CLEARED, access->site, state->core->number);
    if (finding) {
        wording_note_issue(finding, &word->last->transfer);
        finding_help(finding,
                     "the reply may come before this store and be lost, or after it and end a later wait "
                     "too soon; clear the word before the request, and wait before using it again");
        findings_report(finding, "reply word %s is overwritten while a request on it has not been waited for",
                        wording_address((const char *)word->address).text);
    }
}

static const struct pending_transfer *conflict_in_ldm(const struct transfer_state *state,
                                                      const struct reply_word *word,
                                                      const struct checked_access *access)
{
    for (const struct pending_transfer *pending = word->first; pending; pending = pending->next) {
        if (pending->own_ldm && (access->writes || !pending->put) &&
            !(access->transfer && pending->serial < state->fence) &&
            ranges_overlap(pending->transfer.ldm, pending->ldm_bytes, access->address, access->bytes)) {
            return pending;
        }
    }
    return NULL;
}

void hazard_check_ldm(struct transfer_state *state, const struct checked_access *access, unsigned marks)
{
    for (int i = state->word_count; i-- > 0;) {
        struct reply_word *word = &state->words[i];
        if (marks & MARK_REPLY) {
            check_reply_store(state, word, access);
        }
        const struct pending_transfer *pending =
            marks & MARK_PENDING ? conflict_in_ldm(state, word, access) : NULL;
        struct finding *finding =
            pending ? open_hazard(state, word, pending, access->site, access->transfer) : NULL;
        if (finding && access->transfer) {
            findings_report(finding, "%s while an earlier %s is in flight on the same bytes",
                            wording_access(access, NULL).text, pending->put ? "put" : "get");
        } else if (finding) {
            findings_report(finding, "%s before its DMA has finished", wording_access(access, NULL).text);
        }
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
    for (int i = state->word_count; i-- > 0;) {
        struct reply_word *word = &state->words[i];
        const struct pending_transfer *pending = word->first;
        const char *common = NULL;
        for (int n = 0; pending && n < COMPARED_IN_MEMORY; n++, pending = pending->next) {
            if (writes != (pending->put != 0) && pending->low < range.high && range.low < pending->high &&
                !(by_transfer && pending->serial < state->fence) &&
                (common = common_byte(range, range_of(pending)))) {
                break;
            }
        }
        struct finding *finding = common ? open_hazard(state, word, pending, site, by_transfer) : NULL;
        if (finding) {
            findings_report(finding, "%s %s before an earlier %s it has finished",
                            !by_transfer ? "write to"
                            : writes     ? "put to"
                                         : "get from",
                            wording_address(common).text, writes ? "get from" : "put to");
        }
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
 * array on purpose, for indices that start at 1. So it names the block only if it is its start, or if the
 * transfer reaches that block. */
static const struct memory_block *block_meant(struct block_cache *cache,
                                              const struct pending_transfer *pending,
                                              const struct pointer_origin *origin)
{
    const struct memory_block *block = origin->base ? block_cached_at(cache, origin->base) : NULL;
    if (block && (origin->flags & SWEMU_ACCESS_EXACT ||
                  (origin->base == block->address && pending->low >= origin->base) ||
                  ranges_overlap(block->address, block->bytes, pending->low, pending->high - pending->low))) {
        return block;
    }
    block = block_cached_at(cache, pending->transfer.memory);
    return block ? block : block_cached_at(cache, pending->high - 1);
}

static void check_memory_bounds(struct transfer_state *state, const struct pending_transfer *pending,
                                const struct pointer_origin *origin)
{
    const struct memory_block *block = block_meant(&state->objects->blocks, pending, origin);
    if (!block) {
        return;
    }
    const char *end = block->address + words_in(block->address, block->bytes) * WORD_BYTES;
    bool before = pending->low < block->address;
    if ((!before && pending->high <= end) || !block_is_current(block)) {
        return;
    }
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

void hazard_check_memory(struct transfer_state *state, const struct pending_transfer *pending,
                         const struct pointer_origin *origin)
{
    check_memory_bounds(state, pending, origin);
    check_range(state, range_of(pending), !transfer_is_get(&pending->transfer), true, pending->transfer.site);
}

static void report_never_waited(struct transfer_state *state, struct reply_word *word,
                                const struct pending_transfer *pending, site_t site,
                                const struct ldm_object *object)
{
    const struct transfer *transfer = &pending->transfer;
    struct finding *finding = word->reported || runs_unchecked_code(state->core)
                                  ? NULL
                                  : findings_open(KIND_DMA_NEVER_WAITED, transfer->site, state->core->number);
    if (finding) {
        if (object) {
            finding_note(finding, findings_place(site), "%s is %s here", wording_ldm_object(object).text,
                         object->region == LDM_HEAP ? "freed" : "gone");
        }
        explain_wait(state, word, pending, finding);
        findings_report(finding, "the %s of %d bytes %s %s is never waited for", pending->put ? "put" : "get",
                        transfer->bytes, pending->put ? "to" : "from", wording_object(transfer->memory).text);
    }
    completion_retire(state, word, word->requests);
}

void hazard_object_destroyed(struct transfer_state *state, const struct ldm_object *object, site_t site)
{
    if (!(marks_in(object->address, object->bytes) & (MARK_PENDING | MARK_REPLY))) {
        return;
    }
    struct checked_access all = {.address = object->address, .bytes = object->bytes, .writes = true};
    for (int i = state->word_count; i-- > 0;) {
        struct reply_word *word = &state->words[i];
        const struct pending_transfer *pending = conflict_in_ldm(state, word, &all);
        if (pending && position_of(word, pending) < word->presumed) {
            report_order(state, word, pending, site);
            completion_retire(state, word, word->presumed);
            pending = conflict_in_ldm(state, word, &all);
        }
        if (pending || ranges_overlap((const char *)word->address, WORD_BYTES, all.address, all.bytes)) {
            report_never_waited(state, word, pending ? pending : word->last, site, object);
        }
    }
}

void hazard_kernel_end(struct transfer_state *state)
{
    while (state->word_count) {
        report_never_waited(state, state->words, state->words->last, NULL, NULL);
    }
    state->fence = 0;
    completion_publish(state);
}

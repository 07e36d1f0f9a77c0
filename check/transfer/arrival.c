#include "check/transfer/arrival.h"

#include "check/base/coverage.h"
#include "check/base/findings.h"
#include "check/base/gaps.h"
#include "check/base/storage.h"
#include "check/base/wording.h"
#include "check/transfer/remote.h"

#include <stdlib.h>
#include <string.h>

enum {
    ENDED_ARRIVALS_KEPT = 256,
};

struct remote_word {
    const char *address;
    struct peer_request **arrivals; /* those from `first` up to `end` have not been seen */
    size_t first;
    size_t end;
    size_t capacity;
    site_t request_site; /* of the last request */
    site_t store_site;   /* of the core's last store */
    int32_t store_epoch;
    site_t racing_site; /* of a request that races with that store, or NULL */
    int racing_core;
    bool has_lost_reply;
};

static struct remote_word *word_at(const struct transfer_state *state, const volatile void *address)
{
    for (size_t i = 0; i < state->remote_word_count; i++) {
        if (state->remote_words[i].address == address) {
            return &state->remote_words[i];
        }
    }
    return NULL;
}

bool arrival_is_expected(const struct transfer_state *state, const volatile void *address)
{
    return word_at(state, address) != NULL;
}

static struct remote_word *find_or_add(struct transfer_state *state, const char *address)
{
    struct remote_word *word = word_at(state, address);
    if (word) {
        return word;
    }
    state->remote_words = storage_grow(state->remote_words, &state->remote_word_capacity,
                                       state->remote_word_count, sizeof *word);
    word = &state->remote_words[state->remote_word_count++];
    *word = (struct remote_word){.address = address};
    const struct local_access *earlier = &state->remote->first_accesses[tag_at(address)];
    if (earlier->writes && ranges_overlap(earlier->address, earlier->bytes, address, WORD_BYTES)) {
        word->store_site = earlier->site;
        word->store_epoch = earlier->epoch;
    }
    marks_change(address, WORD_BYTES, MARK_REPLY, 0);
    return word;
}

/* The issuer of a DMA broadcast has its reply as for any get. */
static uint64_t cores_raised(const struct peer_request *request)
{
    const struct transfer *transfer = &request->transfer;
    uint64_t cores = transfer->remote_reply ? transfer->peers : 0;
    return transfer_is_rma(transfer) ? cores : cores & ~core_bit(request->issued.thread % THREADS);
}

static struct remote_word *word_on(const struct transfer_state *issuer, const struct peer_request *request,
                                   struct transfer_state *peer)
{
    return find_or_add(peer, core_translate(issuer->core, request->transfer.remote_reply, peer->core));
}

void arrival_expect(struct transfer_state *issuer, const struct peer_request *request)
{
    for (uint64_t cores = cores_raised(request); cores;) {
        word_on(issuer, request, issuer->peers[cores_take(&cores)])->request_site = request->transfer.site;
    }
}

static void note_race(struct remote_word *word, const struct peer_request *request)
{
    if (!word->racing_site) {
        word->racing_site = request->transfer.site;
        word->racing_core = request->issued.thread % THREADS;
    }
}

static void drop_first(struct remote_word *word)
{
    request_unref(word->arrivals[word->first++]);
    if (2 * word->first >= word->end) {
        word->end -= word->first;
        memmove(word->arrivals, word->arrivals + word->first, word->end * sizeof(struct peer_request *));
        word->first = 0;
    }
}

static void see_first(struct transfer_state *state, struct remote_word *word)
{
    request_witness(word->arrivals[word->first], &state->thread->clock);
    drop_first(word);
}

/* A word that nobody reads must not fill the memory. */
static void make_room(struct transfer_state *state, struct remote_word *word)
{
    size_t count = word->end - word->first;
    if (count >= ENDED_ARRIVALS_KEPT &&
        request_is_over(word->arrivals[word->first], state->thread->clock.now)) {
        see_first(state, word);
    } else if (count == REQUESTS_KEPT) {
        gaps_note(GAP_TRANSFERS_FULL);
        see_first(state, word);
    }
}

void arrival_raise(struct transfer_state *issuer, struct peer_request *request)
{
    for (uint64_t cores = cores_raised(request); cores;) {
        struct transfer_state *peer = issuer->peers[cores_take(&cores)];
        struct remote_word *word = word_on(issuer, request, peer);
        if (peer != issuer &&
            word->store_epoch > request->issued.vector->epochs[peer->thread->clock.now.thread]) {
            note_race(word, request);
        }
        make_room(peer, word);
        word->arrivals =
            storage_grow(word->arrivals, &word->capacity, word->end, sizeof(struct peer_request *));
        word->arrivals[word->end++] = request_ref(request);
    }
}

static void report_reset(const struct transfer_state *state, struct remote_word *word)
{
    struct finding *finding = findings_open_as(
        KIND_REPLY_RESET, runs_unchecked_code(state->core) ? SEVERITY_WARNING : SEVERITY_ERROR, NULL,
        word->store_site, state->core->number);
    if (finding) {
        finding_note(finding, findings_place(word->racing_site),
                     "core %d issues the request that raises it here", word->racing_core);
        finding_help(finding, "a reply that comes first is lost: put a barrier between this store and the "
                              "other core's request, or never reset the word and wait for a running total");
        findings_report(finding, "reply word %s is overwritten while another core may raise it",
                        wording_address(word->address).text);
    }
    word->racing_site = NULL;
}

static void check_written(const struct transfer_state *state, const struct remote_word *word, site_t wait)
{
    if ((*marks_at(word->address) & MARK_UNWRITTEN) != MARK_UNWRITTEN) {
        return;
    }
    marks_set_written(word->address, WORD_BYTES, true);
    /* A static does start at zero. */
    const struct ldm_object *object = ldm_object_at(state->core, word->address);
    struct finding *finding = object && object->region != LDM_STATIC && !runs_unchecked_code(state->core)
                                  ? findings_open(KIND_REPLY_UNSET, wait, state->core->number)
                                  : NULL;
    if (finding) {
        finding_note(finding, findings_place(word->request_site),
                     "the request that raises it is issued here");
        wording_note_object(finding, object);
        finding_help(finding, "on the machine it holds whatever was there: set it to 0, and then meet the "
                              "other cores at a barrier");
        findings_report(finding,
                        "%s is a reply word that another core raises, but has never been given a value",
                        wording_address(word->address).text);
    }
}

int64_t arrival_see_count(struct transfer_state *state, const volatile void *address, int64_t surplus,
                          site_t site)
{
    struct remote_word *word = word_at(state, address);
    if (!word) {
        return surplus;
    }
    check_written(state, word, site);
    if (word->racing_site) {
        report_reset(state, word);
    }
    while ((int64_t)(word->end - word->first) > surplus) {
        see_first(state, word);
    }
    return surplus - (int64_t)(word->end - word->first);
}

void arrival_check_store(struct transfer_state *state, const char *address, site_t site)
{
    struct remote_word *word = word_at(state, address);
    if (!word) {
        return;
    }
    word->store_site = site;
    word->store_epoch = clock_epoch(&state->thread->clock);
    word->racing_site = NULL;
    while (word->first < word->end) {
        if (!request_is_over(word->arrivals[word->first], state->thread->clock.now)) {
            note_race(word, word->arrivals[word->first]);
        }
        drop_first(word);
    }
    word->has_lost_reply = word->racing_site != NULL;
}

void arrival_report_lost(struct transfer_state *state)
{
    for (size_t i = 0; i < state->remote_word_count; i++) {
        if (state->remote_words[i].has_lost_reply && state->remote_words[i].racing_site) {
            report_reset(state, &state->remote_words[i]);
        }
    }
}

void arrival_forget(struct transfer_state *state, const char *start, size_t bytes)
{
    for (size_t i = state->remote_word_count; i-- > 0;) {
        struct remote_word *word = &state->remote_words[i];
        if (!ranges_overlap(word->address, WORD_BYTES, start, bytes)) {
            continue;
        }
        while (word->first < word->end) {
            drop_first(word);
        }
        if (!pending_reply_word(state, word->address)) {
            marks_change(word->address, WORD_BYTES, 0, MARK_REPLY);
        }
        free(word->arrivals);
        *word = state->remote_words[--state->remote_word_count];
    }
}

#include "check/claim.h"

#include "check/agent.h"
#include "check/findings.h"
#include "check/wording.h"
#include "engine/host/image.h"

#include <string.h>

enum {
    TOUCHES_NOTED = 8, /* enough to see the store that follows a load */
    REARMINGS_BETWEEN_BARRIERS = 16,
    WATCHES_AT_A_PLACE = 2,
};

static const char *mode_name(const struct transfer *transfer)
{
    return transfer->mode == MODE_BCAST || transfer->mode == MODE_BROW ? "broadcast" : "collective transfer";
}

static bool overlaps(const struct claim *claim, const char *address, size_t bytes)
{
    return ranges_overlap(claim->address, claim->bytes, address, bytes);
}

static void unmark(struct claims *claims, const char *address, size_t bytes)
{
    marks_change(address, bytes, 0, MARK_CLAIM);
    for (int i = 0; i < claims->count; i++) {
        if (claims->list[i].touches_left && overlaps(&claims->list[i], address, bytes)) {
            marks_change(claims->list[i].address, claims->list[i].bytes, MARK_CLAIM, 0);
        }
    }
}

static void forget(struct claims *claims, int index, bool covered)
{
    struct claim claim = claims->list[index];
    memmove(&claims->list[index], &claims->list[index + 1], (--claims->count - index) * sizeof claim);
    if (claim.touches_left && !covered) {
        unmark(claims, claim.address, claim.bytes);
    }
}

static struct finding *open_race(const struct agent *agent, site_t site)
{
    return findings_open_as(KIND_BROADCAST_RACE, agent->blind ? SEVERITY_WARNING : SEVERITY_ERROR, NULL, site,
                            agent->core->number);
}

/* The same words serve whichever of the two came first in this run. */
static void report_touch(const struct agent *owner, const struct touch *touch, const struct claim *claim)
{
    struct finding *finding = open_race(owner, touch->site);
    if (finding) {
        finding_note(finding, findings_place(claim->site), "core %d issues the transfer here", claim->issuer);
        finding_help(finding,
                     "only the issuer's reply word changes: keep the transfer and its wait between two "
                     "barriers, and this access outside them");
        findings_file(finding, "%s %s races with a collective transfer %s it",
                      touch->writes ? "write to" : "read of", wording_object(touch->address).text,
                      claim->writes ? "into" : "from");
    }
}

static void check_touch(const struct agent *owner, const struct flight *flight, const struct claim *claim,
                        const struct touch *touch)
{
    if (overlaps(claim, touch->address, touch->bytes) && (touch->writes || claim->writes) &&
        !claim->repeats && touch->epoch > flight->issued.knowledge->over[owner->core->number]) {
        report_touch(owner, touch, claim);
    }
}

static void check_rival(const struct agent *issuer, const struct flight *flight, const struct claim *claim,
                        const struct claim *rival)
{
    if (rival->issuer == claim->issuer || !(claim->writes || rival->writes) || claim->repeats ||
        rival->epoch <= flight->issued.knowledge->over[rival->issuer]) {
        return;
    }
    struct finding *finding = open_race(issuer, claim->site);
    if (finding) {
        finding_note(finding, findings_place(rival->site), "core %d issues the other here", rival->issuer);
        finding_help(finding, "let one core issue it, or put a barrier between the two");
        findings_file(finding, "%s %s %s races with another core's", mode_name(&flight->transfer),
                      claim->writes ? "into" : "from", wording_object(flight->transfer.ldm).text);
    }
}

static void add_claim(struct agent *issuer, const struct flight *flight, struct agent *owner)
{
    struct claims *claims = &owner->claims;
    struct claim claim = {
        .address = core_translate(issuer->core, flight->transfer.ldm, owner->core),
        .bytes = flight->ldm_bytes,
        .memory = flight->transfer.memory,
        .repeats = flight->repeats,
        .site = flight->transfer.site,
        .serial = flight->serial,
        .issuer = issuer->core->number,
        .epoch = EPOCH_NEVER,
        .writes = transfer_is_get(&flight->transfer),
        .touches_left = TOUCHES_NOTED,
    };
    check_touch(owner, flight, &claim, &claims->first_touches[tag_at(claim.address)]);
    struct touch in_flight;
    if (flights_find_touch(owner, claim.address, claim.bytes, &in_flight)) {
        check_touch(owner, flight, &claim, &in_flight);
    }
    for (int i = claims->count; i-- > 0;) {
        const struct claim *old = &claims->list[i];
        if (overlaps(old, claim.address, claim.bytes)) {
            check_touch(owner, flight, &claim, &old->touch);
            check_rival(issuer, flight, &claim, old);
            if (old->address >= claim.address && old->address + old->bytes <= claim.address + claim.bytes) {
                forget(claims, i, true);
            }
        }
    }
    if (claims->count == CLAIMS_KEPT) {
        forget(claims, 0, false);
    }
    claims->list[claims->count++] = claim;
    marks_change(claim.address, claim.bytes, MARK_CLAIM, claim.writes ? MARK_UNWRITTEN : 0);
}

bool claims_find_repeat(struct agent *issuer, const struct flight *flight)
{
    const struct transfer *transfer = &flight->transfer;
    bool repeats = false;
    for (int i = 0; i < issuer->claims.count && transfer_is_get(transfer); i++) {
        struct claim *claim = &issuer->claims.list[i];
        if (claim->site == transfer->site && claim->memory == transfer->memory &&
            claim->address == transfer->ldm && claim->epoch > flight->issued.knowledge->over[claim->issuer]) {
            repeats = claim->repeats = true;
        }
    }
    struct finding *finding =
        repeats ? findings_open(KIND_SAME_VALUE_STORE, transfer->site, issuer->core->number) : NULL;
    if (finding) {
        finding_help(finding, "let one core issue it, between two barriers");
        findings_file(finding, "several cores issue this same %s into %s", mode_name(transfer),
                      wording_object(transfer->ldm).text);
    }
    return repeats;
}

void claims_issue(struct agent *issuer, const struct flight *flight)
{
    for (uint64_t cores = flight->other_cores; cores;) {
        add_claim(issuer, flight, &team_of(issuer)->agents[cores_take(&cores)]);
    }
}

void claims_finish(struct agent *issuer, const struct flight *flight, int32_t epoch)
{
    for (uint64_t cores = flight->other_cores; cores;) {
        struct claims *claims = &team_of(issuer)->agents[cores_take(&cores)].claims;
        for (int i = claims->count; i-- > 0;) {
            if (claims->list[i].serial == flight->serial) {
                claims->list[i].epoch = epoch;
                break;
            }
        }
    }
}

void claims_check(struct agent *agent, const struct access *access)
{
    struct claims *claims = &agent->claims;
    struct touch touch = {access->address, access->bytes, access->site, clock_stamp(&agent->clock),
                          access->writes};
    bool claimed = false;
    for (int i = 0; i < claims->count; i++) {
        struct claim *claim = &claims->list[i];
        if (!claim->touches_left || !overlaps(claim, access->address, access->bytes)) {
            continue;
        }
        claimed = true;
        if (claim->epoch > agent->clock.now.knowledge->over[claim->issuer]) {
            if (claim->repeats ? access->writes && !access->transfer : claim->writes || access->writes) {
                report_touch(agent, &touch, claim);
            }
            continue;
        }
        claim->touch = touch;
        claim->touches_left = access->writes ? 0 : claim->touches_left - 1;
        if (!claim->touches_left) {
            claims->disarmed = true;
            unmark(claims, claim->address, claim->bytes);
        }
    }
    if (!claimed) {
        touch_extend(&claims->first_touches[tag_at(access->address)], touch);
        marks_change(access->address, access->bytes, 0, MARK_CLAIM);
    }
}

void claims_watch(struct agent *agent, const void *place)
{
    uint8_t *watches = &agent->claims.watches[((uintptr_t)place - image_bias()) % WATCH_PLACES];
    if (*watches == WATCHES_AT_A_PLACE) {
        return;
    }
    ++*watches;
    for (int tag = 0; tag < TAG_PRIVATE; tag++) {
        const struct ldm_object *object =
            agent->objects.live[tag] ? ldm_object_at(agent->core, agent->objects.starts[tag]) : NULL;
        /* An unwritten word has its first access noted in any case. */
        if (object && !(*marks_at(object->address) & MARK_UNWRITTEN)) {
            marks_change(object->address, object->bytes, MARK_CLAIM, 0);
        }
    }
}

/* A kernel that multiplies matrices sends a message every few loads, and cannot afford this each time. */
void claims_rearm(struct agent *agent, bool at_barrier)
{
    struct claims *claims = &agent->claims;
    if (!at_barrier && claims->rearmings == REARMINGS_BETWEEN_BARRIERS) {
        return;
    }
    claims->rearmings = at_barrier ? 0 : claims->rearmings + 1;
    claims->disarmed = false;
    for (int i = 0; i < claims->count; i++) {
        struct claim *claim = &claims->list[i];
        if (!claim->touches_left) {
            claim->touches_left = TOUCHES_NOTED;
            marks_change(claim->address, claim->bytes, MARK_CLAIM, 0);
        }
    }
}

/* A broadcast may reach a local before its core has come to declare it. */
void claims_object_created(struct agent *agent, const struct ldm_object *object, uint8_t tag)
{
    struct claims *claims = &agent->claims;
    claims->first_touches[tag].bytes = 0;
    claims->first_touches[tag].address = NULL;
    for (int i = 0; i < claims->count; i++) {
        const struct claim *claim = &claims->list[i];
        if (claim->writes && overlaps(claim, object->address, object->bytes)) {
            marks_change(claim->address, claim->bytes, 0, MARK_UNWRITTEN);
        }
    }
}

void claims_object_destroyed(struct agent *agent, const struct ldm_object *object)
{
    for (int i = agent->claims.count; i-- > 0;) {
        if (overlaps(&agent->claims.list[i], object->address, object->bytes)) {
            forget(&agent->claims, i, false);
        }
    }
}

void claims_clear(struct agent *agent)
{
    struct claims *claims = &agent->claims;
    while (claims->count) {
        const struct claim *claim = &claims->list[--claims->count];
        marks_change(claim->address, claim->bytes, 0, MARK_CLAIM);
    }
    claims->disarmed = false;
    claims->rearmings = 0;
}

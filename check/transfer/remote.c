#include "check/transfer/remote.h"

#include "check/base/coverage.h"
#include "check/base/findings.h"
#include "check/base/wording.h"
#include "engine/host/image.h"

#include <string.h>

enum {
    LOCALS_NOTED = 8, /* enough to see the store that follows a load */
    REARMINGS_BETWEEN_BARRIERS = 16,
    WATCHES_AT_A_PLACE = 2,
};

static const char *mode_name(const struct transfer *transfer)
{
    return transfer->mode == MODE_BCAST || transfer->mode == MODE_BROW ? "broadcast" : "collective transfer";
}

static bool overlaps(const struct remote_access *remote, const char *address, size_t bytes)
{
    return ranges_overlap(remote->address, remote->bytes, address, bytes);
}

static void unmark(struct remote_accesses *remotes, const char *address, size_t bytes)
{
    marks_change(address, bytes, 0, MARK_REMOTE);
    for (int i = 0; i < remotes->count; i++) {
        if (remotes->list[i].locals_left && overlaps(&remotes->list[i], address, bytes)) {
            marks_change(remotes->list[i].address, remotes->list[i].bytes, MARK_REMOTE, 0);
        }
    }
}

static void forget(struct remote_accesses *remotes, int index, bool covered)
{
    struct remote_access remote = remotes->list[index];
    memmove(&remotes->list[index], &remotes->list[index + 1], (--remotes->count - index) * sizeof remote);
    if (remote.locals_left && !covered) {
        unmark(remotes, remote.address, remote.bytes);
    }
}

static struct finding *open_race(const struct transfer_state *state, site_t site)
{
    return findings_open_as(KIND_BROADCAST_RACE,
                            runs_unchecked_code(state->core) ? SEVERITY_WARNING : SEVERITY_ERROR, NULL, site,
                            state->core->number);
}

/* The text is the same whichever of the two came first in this run. */
static void report_local(const struct transfer_state *owner, const struct local_access *local,
                         const struct remote_access *remote)
{
    struct finding *finding = open_race(owner, local->site);
    if (finding) {
        finding_note(finding, findings_place(remote->site), "core %d issues the transfer here",
                     remote->issuer);
        finding_help(finding,
                     "only the issuer's reply word changes: keep the transfer and its wait between two "
                     "barriers, and this access outside them");
        findings_report(finding, "%s %s races with a collective transfer %s it",
                        local->writes ? "write to" : "read of", wording_object(local->address).text,
                        remote->writes ? "into" : "from");
    }
}

static void check_local(const struct transfer_state *owner, const struct pending_transfer *pending,
                        const struct remote_access *remote, const struct local_access *local)
{
    if (overlaps(remote, local->address, local->bytes) && (local->writes || remote->writes) &&
        !remote->repeats && local->epoch > pending->issued.vector->epochs[owner->core->number]) {
        report_local(owner, local, remote);
    }
}

static void check_other_transfer(const struct transfer_state *issuer, const struct pending_transfer *pending,
                                 const struct remote_access *remote, const struct remote_access *conflicting)
{
    if (conflicting->issuer == remote->issuer || !(remote->writes || conflicting->writes) ||
        remote->repeats || conflicting->epoch <= pending->issued.vector->epochs[conflicting->issuer]) {
        return;
    }
    struct finding *finding = open_race(issuer, remote->site);
    if (finding) {
        finding_note(finding, findings_place(conflicting->site), "core %d issues the other here",
                     conflicting->issuer);
        finding_help(finding, "let one core issue it, or put a barrier between the two");
        findings_report(finding, "%s %s %s races with another core's", mode_name(&pending->transfer),
                        remote->writes ? "into" : "from", wording_object(pending->transfer.ldm).text);
    }
}

static bool find_pending_access(const struct transfer_state *state, const char *address, size_t bytes,
                                struct local_access *local)
{
    for (int i = 0; i < state->word_count; i++) {
        for (const struct pending_transfer *pending = state->words[i].first; pending;
             pending = pending->next) {
            /* The core's own collective transfers are compared as remote accesses. */
            if (!pending->other_cores &&
                ranges_overlap(pending->transfer.ldm, pending->ldm_bytes, address, bytes)) {
                *local = (struct local_access){pending->transfer.ldm, pending->ldm_bytes,
                                               pending->transfer.site, EPOCH_NEVER, !pending->put};
                return true;
            }
        }
    }
    return false;
}

static void add_remote(struct transfer_state *issuer, const struct pending_transfer *pending,
                       struct transfer_state *owner)
{
    struct remote_accesses *remotes = owner->remote;
    struct remote_access remote = {
        .address = core_translate(issuer->core, pending->transfer.ldm, owner->core),
        .bytes = pending->ldm_bytes,
        .memory = pending->transfer.memory,
        .repeats = pending->repeats,
        .site = pending->transfer.site,
        .serial = pending->serial,
        .issuer = issuer->core->number,
        .epoch = EPOCH_NEVER,
        .writes = transfer_is_get(&pending->transfer),
        .locals_left = LOCALS_NOTED,
    };
    check_local(owner, pending, &remote, &remotes->first_accesses[tag_at(remote.address)]);
    struct local_access own_transfer;
    if (find_pending_access(owner, remote.address, remote.bytes, &own_transfer)) {
        check_local(owner, pending, &remote, &own_transfer);
    }
    for (int i = remotes->count; i-- > 0;) {
        const struct remote_access *old = &remotes->list[i];
        if (overlaps(old, remote.address, remote.bytes)) {
            check_local(owner, pending, &remote, &old->local);
            check_other_transfer(issuer, pending, &remote, old);
            if (old->address >= remote.address &&
                old->address + old->bytes <= remote.address + remote.bytes) {
                forget(remotes, i, true);
            }
        }
    }
    if (remotes->count == REMOTES_KEPT) {
        forget(remotes, 0, false);
    }
    remotes->list[remotes->count++] = remote;
    marks_change(remote.address, remote.bytes, MARK_REMOTE, remote.writes ? MARK_UNWRITTEN : 0);
}

bool remote_find_repeat(struct transfer_state *issuer, const struct pending_transfer *pending)
{
    const struct transfer *transfer = &pending->transfer;
    bool repeats = false;
    for (int i = 0; i < issuer->remote->count && transfer_is_get(transfer); i++) {
        struct remote_access *remote = &issuer->remote->list[i];
        if (remote->site == transfer->site && remote->memory == transfer->memory &&
            remote->address == transfer->ldm &&
            remote->epoch > pending->issued.vector->epochs[remote->issuer]) {
            repeats = remote->repeats = true;
        }
    }
    struct finding *finding =
        repeats ? findings_open(KIND_SAME_VALUE_STORE, transfer->site, issuer->core->number) : NULL;
    if (finding) {
        finding_help(finding, "let one core issue it, between two barriers");
        findings_report(finding, "several cores issue this same %s into %s", mode_name(transfer),
                        wording_object(transfer->ldm).text);
    }
    return repeats;
}

void remote_issue(struct transfer_state *issuer, const struct pending_transfer *pending)
{
    for (uint64_t cores = pending->other_cores; cores;) {
        add_remote(issuer, pending, issuer->peers[cores_take(&cores)]);
    }
}

void remote_finish(struct transfer_state *issuer, const struct pending_transfer *pending, int32_t epoch)
{
    for (uint64_t cores = pending->other_cores; cores;) {
        struct remote_accesses *remotes = issuer->peers[cores_take(&cores)]->remote;
        for (int i = remotes->count; i-- > 0;) {
            if (remotes->list[i].serial == pending->serial) {
                remotes->list[i].epoch = epoch;
                break;
            }
        }
    }
}

void remote_check(struct transfer_state *state, const struct checked_access *access)
{
    struct remote_accesses *remotes = state->remote;
    struct local_access local = {access->address, access->bytes, access->site,
                                 clock_epoch(&state->thread->clock), access->writes};
    bool covered = false;
    for (int i = 0; i < remotes->count; i++) {
        struct remote_access *remote = &remotes->list[i];
        if (!remote->locals_left || !overlaps(remote, access->address, access->bytes)) {
            continue;
        }
        covered = true;
        if (remote->epoch > state->thread->clock.now.vector->epochs[remote->issuer]) {
            if (remote->repeats ? access->writes && !access->transfer : remote->writes || access->writes) {
                report_local(state, &local, remote);
            }
            continue;
        }
        remote->local = local;
        remote->locals_left = access->writes ? 0 : remote->locals_left - 1;
        if (!remote->locals_left) {
            remotes->disarmed = true;
            unmark(remotes, remote->address, remote->bytes);
        }
    }
    if (!covered) {
        local_access_extend(&remotes->first_accesses[tag_at(access->address)], local);
        marks_change(access->address, access->bytes, 0, MARK_REMOTE);
    }
}

void remote_watch(struct transfer_state *state, const void *place)
{
    uint8_t *watches = &state->remote->watches[((uintptr_t)place - image_bias()) % WATCH_PLACES];
    if (*watches == WATCHES_AT_A_PLACE) {
        return;
    }
    ++*watches;
    for (int tag = 0; tag < TAG_PRIVATE; tag++) {
        const struct ldm_object *object =
            state->objects->live[tag] ? ldm_object_at(state->core, state->objects->starts[tag]) : NULL;
        /* An unwritten word has its first access noted in any case. */
        if (object && !(*marks_at(object->address) & MARK_UNWRITTEN)) {
            marks_change(object->address, object->bytes, MARK_REMOTE, 0);
        }
    }
}

/* Puts the marks back for a new epoch. A matrix product sends a message every few loads and cannot afford
 * that each time, so it is limited between barriers. */
void remote_rearm(struct transfer_state *state, bool at_barrier)
{
    struct remote_accesses *remotes = state->remote;
    if (!at_barrier && remotes->rearmings == REARMINGS_BETWEEN_BARRIERS) {
        return;
    }
    remotes->rearmings = at_barrier ? 0 : remotes->rearmings + 1;
    remotes->disarmed = false;
    for (int i = 0; i < remotes->count; i++) {
        struct remote_access *remote = &remotes->list[i];
        if (!remote->locals_left) {
            remote->locals_left = LOCALS_NOTED;
            marks_change(remote->address, remote->bytes, MARK_REMOTE, 0);
        }
    }
}

/* A broadcast may reach a local before its core has come to declare it. */
void remote_object_created(struct transfer_state *state, const struct ldm_object *object)
{
    uint8_t tag = tag_at(object->address);
    struct remote_accesses *remotes = state->remote;
    remotes->first_accesses[tag].bytes = 0;
    remotes->first_accesses[tag].address = NULL;
    for (int i = 0; i < remotes->count; i++) {
        const struct remote_access *remote = &remotes->list[i];
        if (remote->writes && overlaps(remote, object->address, object->bytes)) {
            marks_change(remote->address, remote->bytes, 0, MARK_UNWRITTEN);
        }
    }
}

void remote_object_destroyed(struct transfer_state *state, const struct ldm_object *object)
{
    for (int i = state->remote->count; i-- > 0;) {
        if (overlaps(&state->remote->list[i], object->address, object->bytes)) {
            forget(state->remote, i, false);
        }
    }
}

void remote_clear(struct transfer_state *state)
{
    struct remote_accesses *remotes = state->remote;
    while (remotes->count) {
        const struct remote_access *remote = &remotes->list[--remotes->count];
        marks_change(remote->address, remote->bytes, 0, MARK_REMOTE);
    }
    remotes->disarmed = false;
    remotes->rearmings = 0;
}

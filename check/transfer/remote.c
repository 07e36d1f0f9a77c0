#include "check/transfer/remote.h"

#include "check/base/cause.h"
#include "check/base/coverage.h"
#include "check/base/findings.h"
#include "check/base/gaps.h"
#include "check/base/wording.h"
#include "check/transfer/lifetime.h"
#include "check/transfer/overread.h"
#include "engine/host/image.h"

#include <string.h>

enum {
    LOCALS_NOTED = 8, /* enough to see the store that follows a load */
    /* How often the marks of one transfer are put back between barriers. A matrix product sends a register
     * message every few loads, and can afford few. RMA is often ordered by replies alone, and needs many. */
    FEW_REARMINGS = 16,
    REARMINGS_AFTER_RMA = 512,
    WATCHES_AT_A_PLACE = 2,
};

static const char *mode_name(const struct transfer *transfer)
{
    if (transfer_is_rma(transfer)) {
        return transfer_is_get(transfer)                 ? "RMA get"
               : transfer->peers & (transfer->peers - 1) ? "RMA broadcast"
                                                         : "RMA put";
    }
    return transfer->mode == MODE_BCAST || transfer->mode == MODE_BROW || transfer->mode == MODE_PEERS
               ? "broadcast"
               : "collective transfer";
}

static bool has_one_peer(const struct remote_access *remote)
{
    return remote->request && __builtin_popcountll(remote->request->transfer.peers) == 1;
}

static bool is_over(const struct remote_access *remote, struct timestamp point)
{
    return remote->request ? request_is_over(remote->request, point)
                           : remote->epoch <= point.vector->epochs[remote->issuer];
}

static bool overlaps(const struct remote_access *remote, const char *address, size_t bytes)
{
    return ranges_overlap(remote->address, remote->bytes, address, bytes);
}

static struct lifetime_use use_by(const struct remote_access *remote)
{
    return (struct lifetime_use){remote->site, remote->issuer, remote->address};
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
    request_unref(remote.request);
    if (remote.locals_left && !covered) {
        unmark(remotes, remote.address, remote.bytes);
    }
}

/* If it brought a flag, a later poll could no longer learn from it. So its core is taken to have seen it. */
static void replace(struct transfer_state *owner, int index, bool covered)
{
    const struct remote_access *remote = &owner->remote->list[index];
    if (remote->request && remote->writes && remote->bytes <= FLAG_BYTES) {
        request_witness(remote->request, &owner->thread->clock);
    }
    forget(owner->remote, index, covered);
}

static void make_room(struct transfer_state *owner)
{
    struct remote_accesses *remotes = owner->remote;
    int ended_kept = ENDED_REMOTES_KEPT + (this_chip->features & CHIP_HAS_RMA ? CHIP_CORES : 0);
    while (remotes->count >= ended_kept && is_over(&remotes->list[0], owner->thread->clock.now)) {
        forget(remotes, 0, false);
    }
    if (remotes->count == REMOTES_KEPT) {
        gaps_note(GAP_TRANSFERS_FULL);
        replace(owner, 0, false);
    }
}

static struct finding *open_race(const struct transfer_state *state, const struct remote_access *remote,
                                 site_t site, bool may_be_flag)
{
    enum kind kind = has_one_peer(remote) ? KIND_RACE : KIND_BROADCAST_RACE;
    return cause_open((struct cause){kind, remote->site, remote->address}, kind,
                      may_be_flag || runs_unchecked_code(state->core) ? SEVERITY_WARNING : SEVERITY_ERROR,
                      site, state->core->number);
}

static bool is_one_value(const struct remote_access *remote)
{
    return remote->request && remote->bytes <= sizeof(uint64_t);
}

static void explain_request(const struct transfer_state *owner, const struct remote_access *remote,
                            struct finding *finding)
{
    const struct transfer *transfer = &remote->request->transfer;
    finding_note(finding, findings_place(remote->site), "core %d issues the %s (%zu bytes) here",
                 remote->issuer % THREADS, mode_name(transfer), remote->bytes);
    if (!transfer->remote_reply) {
        finding_help(finding, "the request has no remote reply word: keep it and its wait between two "
                              "barriers, and this access outside them");
        return;
    }
    const struct core *issuer = owner->peers[remote->issuer % THREADS]->core;
    finding_help(finding,
                 "to come after the request, wait for its remote reply in %s; to come before it, meet the "
                 "other core at a barrier, or answer it, before it issues the request",
                 wording_address(core_translate(issuer, transfer->remote_reply, owner->core)).text);
}

/* The text is the same whichever of the two came first in this run. */
static void report_local(const struct transfer_state *owner, const struct local_access *local,
                         const struct remote_access *remote)
{
    struct finding *finding = open_race(owner, remote, local->site, !remote->writes && is_one_value(remote));
    if (finding && remote->request) {
        explain_request(owner, remote, finding);
        findings_report(finding, "%s %s races with a%s %s %s it", local->writes ? "write to" : "read of",
                        wording_object(local->address).text,
                        transfer_is_rma(&remote->request->transfer) ? "n" : "",
                        mode_name(&remote->request->transfer), remote->writes ? "into" : "from");
    } else if (finding) {
        finding_note(finding, findings_place(remote->site), "core %d issues the transfer here",
                     remote->issuer % THREADS);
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
        !remote->repeats && owner->thread->clock.now.thread != remote->issuer &&
        local->epoch > pending->issued.vector->epochs[owner->thread->clock.now.thread]) {
        report_local(owner, local, remote);
    }
}

static void check_other_transfer(const struct transfer_state *issuer, const struct pending_transfer *pending,
                                 const struct remote_access *remote, const struct remote_access *conflicting)
{
    if (conflicting->issuer == remote->issuer || !(remote->writes || conflicting->writes) ||
        remote->repeats || is_over(conflicting, pending->issued)) {
        return;
    }
    struct finding *finding =
        open_race(issuer, remote, remote->site, is_one_value(remote) && is_one_value(conflicting));
    if (finding) {
        finding_note(finding, findings_place(conflicting->site), "core %d issues the other here",
                     conflicting->issuer % THREADS);
        finding_plain_help(finding,
                           has_one_peer(remote)
                               ? N_("give each core bytes of its own, or put a barrier between the two")
                               : N_("let one core issue it, or put a barrier between the two"));
        findings_report(finding, "%s %s %s races with another core's", mode_name(&pending->transfer),
                        remote->writes ? "into" : "from", wording_object(remote->address).text);
    }
}

static void check_owners_transfers(struct transfer_state *owner, const struct pending_transfer *pending,
                                   const struct remote_access *remote)
{
    const struct pending_transfer *own =
        owner->buffer_count && marks_in(remote->address, remote->bytes) & MARK_PENDING
            ? pending_conflict(owner, remote->address, remote->bytes, remote->writes, 0)
            : NULL;
    /* The core's own collective transfers are compared as remote accesses. */
    if (!own || (own->other_cores && !transfer_is_rma(&own->transfer)) ||
        pending_is_answered(own, pending->issued)) {
        return;
    }
    check_local(owner, pending, remote,
                &(struct local_access){own->transfer.ldm, own->ldm_bytes, own->transfer.site,
                                       own->finished ? own->finished : EPOCH_NEVER, pending_is_get(own)});
}

static void add_remote(struct transfer_state *issuer, const struct pending_transfer *pending,
                       struct transfer_state *owner)
{
    struct remote_accesses *remotes = owner->remote;
    bool is_rma = transfer_is_rma(&pending->transfer);
    struct remote_access remote = {
        .address = core_translate(issuer->core, is_rma ? pending->transfer.memory : pending->transfer.ldm,
                                  owner->core),
        .bytes = pending->ldm_bytes,
        .memory = pending->transfer.memory,
        .repeats = pending->repeats,
        .site = pending->transfer.site,
        .serial = pending->serial,
        .request = request_ref(pending->request),
        .issuer = pending->issued.thread,
        .epoch = EPOCH_NEVER,
        .writes = pending_is_get(pending) != is_rma,
        .locals_left = LOCALS_NOTED,
        .rearmings_left = pending->request ? REARMINGS_AFTER_RMA : FEW_REARMINGS,
    };
    lifetime_check_begin(owner, use_by(&remote), pending->issued);
    check_local(owner, pending, &remote, &remotes->first_accesses[tag_at(remote.address)]);
    check_owners_transfers(owner, pending, &remote);
    for (int i = remotes->count; i-- > 0;) {
        const struct remote_access *old = &remotes->list[i];
        if (overlaps(old, remote.address, remote.bytes)) {
            check_local(owner, pending, &remote, &old->local);
            if (old->is_unwatched && !remote.repeats && owner != issuer) {
                gaps_note(GAP_UNWATCHED_BUFFER);
            }
            check_other_transfer(issuer, pending, &remote, old);
            if (old->address < remote.address || old->address + old->bytes > remote.address + remote.bytes) {
                continue;
            }
            if (old->issuer == remote.issuer && (remote.writes || !old->writes)) {
                forget(remotes, i, true);
            } else if (remote.writes) {
                replace(owner, i, true);
            }
        }
    }
    make_room(owner);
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
            remote->address == transfer->ldm && !is_over(remote, pending->issued)) {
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
    if (pending->request) {
        pending->request->finished = epoch;
        return;
    }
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

/* A core that sees a flag from another is taken to have all the data that the other sent it before. */
static void see_flag(struct transfer_state *state, const struct remote_access *flag)
{
    for (const struct remote_access *remote = state->remote->list; remote <= flag; remote++) {
        if (remote->issuer == flag->issuer) {
            request_witness(remote->request, &state->thread->clock);
        }
    }
}

/* The local reply of a put says only that its source is free. The data is there by the next barrier in
 * practice, but nothing promises it. */
static void check_remote_reply(const struct transfer_state *state, const struct remote_access *remote,
                               const struct checked_access *access)
{
    if (!has_one_peer(remote) || !remote->writes || !remote->request->transfer.remote_reply ||
        remote->issuer == state->thread->clock.now.thread) {
        return;
    }
    for (const struct remote_access *later = remote; later < state->remote->list + state->remote->count;
         later++) {
        if (later->issuer == remote->issuer &&
            request_is_witnessed(later->request, state->thread->clock.now)) {
            return;
        }
    }
    struct finding *finding =
        cause_open((struct cause){KIND_DMA_NOT_WAITED, remote->site, remote->address}, KIND_DMA_NOT_WAITED,
                   SEVERITY_WARNING, access->site, state->core->number);
    if (finding) {
        explain_request(state, remote, finding);
        findings_report(finding,
                        "%s before the remote reply of the RMA put into it; the sender's wait says only that "
                        "the data has left",
                        wording_access(access, NULL).text);
    }
}

void remote_check(struct transfer_state *state, const struct checked_access *access)
{
    struct remote_accesses *remotes = state->remote;
    struct local_access local = {access->address, access->bytes, access->site,
                                 clock_epoch(&state->thread->clock), access->writes};
    bool covered = false;
    bool waits = access->flags & SWEMU_ACCESS_WAIT;
    bool may_poll = this_chip->features & CHIP_HAS_RMA && !access->writes &&
                    (waits || access->flags & SWEMU_ACCESS_VOLATILE);
    overread_note_access(state, access);
    for (int i = 0; i < remotes->count; i++) {
        struct remote_access *remote = &remotes->list[i];
        if (!remote->locals_left || !overlaps(remote, access->address, access->bytes)) {
            continue;
        }
        covered = true;
        if (may_poll && (waits || remote->bytes <= FLAG_BYTES)) {
            if (remote->writes) {
                see_flag(state, remote);
            }
            continue;
        }
        if (!is_over(remote, state->thread->clock.now)) {
            if (remote->repeats ? access->writes && !access->transfer : remote->writes || access->writes) {
                report_local(state, &local, remote);
            }
            continue;
        }
        check_remote_reply(state, remote, access);
        remote->local = local;
        remote->locals_left = access->writes ? 0 : remote->locals_left - 1;
        if (!remote->locals_left) {
            remotes->disarmed = true;
            unmark(remotes, remote->address, remote->bytes);
        }
    }
    if (!covered) {
        if (!may_poll) {
            local_access_extend(&remotes->first_accesses[tag_at(access->address)], local);
        }
        marks_change(access->address, access->bytes, 0, MARK_REMOTE);
    }
}

void remote_watch(struct transfer_state *state, const void *place)
{
    uint8_t *watches = &state->remote->watches[((uintptr_t)place - image.bias) % WATCH_PLACES];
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

/* Puts the marks back for a new epoch. */
void remote_rearm(struct transfer_state *state, bool at_barrier)
{
    struct remote_accesses *remotes = state->remote;
    remotes->disarmed = remotes->has_unwatched = false;
    for (int i = 0; i < remotes->count; i++) {
        struct remote_access *remote = &remotes->list[i];
        if (remote->locals_left) {
            continue;
        }
        remote->is_unwatched = !at_barrier && !remote->rearmings_left;
        remotes->has_unwatched |= remote->is_unwatched;
        if (!remote->is_unwatched) {
            remote->rearmings_left = at_barrier ? FEW_REARMINGS : remote->rearmings_left - 1;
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
    lifetime_note_begin(state, object);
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
        const struct remote_access *remote = &state->remote->list[i];
        if (!overlaps(remote, object->address, object->bytes)) {
            continue;
        }
        if (!remote->repeats && !is_over(remote, state->thread->clock.now)) {
            lifetime_check_end(state, use_by(remote), object);
        }
        forget(state->remote, i, false);
    }
}

void remote_clear(struct transfer_state *state)
{
    struct remote_accesses *remotes = state->remote;
    while (remotes->count) {
        const struct remote_access *remote = &remotes->list[--remotes->count];
        marks_change(remote->address, remote->bytes, 0, MARK_REMOTE);
        request_unref(remote->request);
    }
    remotes->disarmed = remotes->has_unwatched = false;
}

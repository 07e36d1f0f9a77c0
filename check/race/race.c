#include "check/race/race.h"

#include "check/base/coverage.h"
#include "check/base/findings.h"
#include "check/base/wording.h"
#include "engine/group_table.h"

void race_record(struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access)
{
    unsigned flags = (access->writes ? ACCESS_WRITES : 0) |
                     (access->flags & SWEMU_ACCESS_VOLATILE ? ACCESS_VOLATILE : 0) |
                     (access->flags & SWEMU_ACCESS_ATOMIC ? ACCESS_ATOMIC : 0);
    if (!history_record_quickly(history, clock, access->site, flags, (uintptr_t)access->address,
                                access->bytes)) {
        clock_epoch(clock);
        struct shared_access shared = {access->site,   clock->now, flags, 0, clock->now.vector->serial,
                                       access->content};
        history_record(history, &shared, access->address, access->bytes);
    }
    /* This may be a flag. A thread that polls it must acquire the accesses before it, and none after. */
    if (access->writes && flags & (ACCESS_VOLATILE | ACCESS_ATOMIC) &&
        (!history->is_lossy || flags & ACCESS_ATOMIC)) {
        clock->epoch_ended = true;
    }
}

void race_update(struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access)
{
    if (history_last_write(history, access->address)->flags & (ACCESS_ATOMIC | ACCESS_VOLATILE)) {
        history_acquire(history, clock, access->address);
    }
    race_record(history, clock, access);
}

struct race_party {
    site_t site;
    int thread;
    unsigned flags;
};

static const char *verb_of(struct race_party party)
{
    if (party.flags & ACCESS_DMA) {
        return party.flags & ACCESS_WRITES ? "put to" : "get from";
    }
    return party.flags & ACCESS_WRITES ? "write to" : "read of";
}

static const char *noun_of(struct race_party party)
{
    if (party.flags & ACCESS_DMA) {
        return party.flags & ACCESS_WRITES ? "put" : "get";
    }
    return party.flags & ACCESS_WRITES ? "write" : "read";
}

/* A race is reported at the same one of its two lines, whichever came first in this run. */
static bool is_reported_first(struct race_party one, struct race_party other)
{
    if (one.thread == THREAD_MASTER || other.thread == THREAD_MASTER) {
        return one.thread == THREAD_MASTER;
    }
    if ((one.flags ^ other.flags) & ACCESS_WRITES) {
        return other.flags & ACCESS_WRITES;
    }
    return (uintptr_t)one.site >= (uintptr_t)other.site;
}

static void report_own_put(struct race_party now, struct race_party put, const char *address)
{
    struct finding *finding =
        findings_open(now.flags & ACCESS_DMA ? KIND_DMA_OVERLAP : KIND_DMA_NOT_WAITED, now.site, now.thread);
    if (finding) {
        finding_note(finding, findings_place(put.site), "the put was issued here");
        finding_help(finding, "wait for that put first");
        findings_report(finding, "%s %s before an earlier put to it has finished", verb_of(now),
                        wording_address(address).text);
    }
}

static void report_same_value(struct race_party now, struct race_party other, const char *address)
{
    struct finding *finding = findings_open(KIND_SAME_VALUE_STORE, now.site, now.thread);
    if (finding) {
        finding_note(finding, findings_place(other.site), "the other %s is here", noun_of(other));
        finding_help(finding, "let one core store it, once");
        findings_report(finding, "%s %s is not ordered with another %s of the same value", verb_of(now),
                        wording_address(address).text, noun_of(other));
    }
}

/* Which core and which byte are found first depends on the master's speed, so neither is named. */
/* Whether the core may have been ordered in a way that the checker does not see: by unchecked code, or
 * through another group of the same rank. */
static bool may_be_ordered(const struct group_state *state, int core)
{
    return runs_unchecked_code(state->group->cores[core]) || (groups_per_rank > 1 && group_numbered(1));
}

static void report_master(const struct group_state *state, struct race_party master, struct race_party core,
                          const char *address)
{
    struct finding *finding = findings_open_as(
        KIND_MASTER_RACE, may_be_ordered(state, core.thread) ? SEVERITY_WARNING : SEVERITY_ERROR, NULL,
        master.site, THREAD_MASTER);
    if (finding) {
        finding_note(finding, findings_place(core.site), "the kernel's %s is here", noun_of(core));
        finding_note(finding, findings_place(state->spawn_site), "the kernel was spawned here");
        finding_help(finding, "move this before the spawn, or after athread_join");
        findings_report(finding, "the master's %s %s races with a %s by a kernel that it has not joined",
                        verb_of(master), wording_object(address).text, noun_of(core));
    }
}

static void report_cores(const struct group_state *state, struct race_party one, struct race_party other,
                         const char *address)
{
    bool unchecked = may_be_ordered(state, one.thread) || may_be_ordered(state, other.thread);
    struct finding *finding = findings_open_as(KIND_RACE, unchecked ? SEVERITY_WARNING : SEVERITY_ERROR, NULL,
                                               one.site, one.thread);
    if (!finding) {
        return;
    }
    finding_note(finding, findings_place(other.site), "core %d's %s is here", other.thread, noun_of(other));
    if ((one.flags | other.flags) & ACCESS_DMA) {
        finding_help(finding,
                     "give each core bytes of its own, or wait for the first transfer and then meet at a "
                     "barrier");
    } else {
        finding_help(finding,
                     "all cores share a plain global or static: make it __thread_local, or order the "
                     "accesses with a barrier or a lock");
    }
    findings_report(finding, "%s %s by core %d races with a %s by core %d", verb_of(one),
                    wording_address(address).text, one.thread, noun_of(other), other.thread);
}

void race_report(struct access_history *history, const struct shared_access *access,
                 const struct shadow_state *earlier, const char *address, bool same_value)
{
    const struct group_state *state =
        (const struct group_state *)((const char *)history - offsetof(struct group_state, history));
    struct race_party one = {access->site, access->timestamp.thread, access->flags};
    struct race_party other = {earlier->site, earlier->thread, earlier->flags};
    if (one.thread != other.thread && !is_reported_first(one, other)) {
        struct race_party first = other;
        other = one;
        one = first;
    }
    if (one.thread == THREAD_MASTER) {
        report_master(state, one, other, address);
    } else if (same_value) {
        report_same_value(one, other, address);
    } else if (one.thread == other.thread) {
        report_own_put(one, other, address);
    } else {
        report_cores(state, one, other, address);
    }
}

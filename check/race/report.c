#include "check/race/report.h"

#include "check/base/cause.h"
#include "check/base/coverage.h"
#include "check/base/findings.h"
#include "check/base/gaps.h"
#include "ldm/shared.h"

enum {
    SUSPECTS_OF_A_THREAD = 16,
};

struct race_party {
    site_t site;
    int thread;
    unsigned flags;
};

struct conflict {
    struct race_party one;
    struct race_party other;
    const char *address;
    bool same_value;
};

/* The conflicts between volatile accesses, by the thread of the later one. */
static struct {
    int count;
    struct conflict list[SUSPECTS_OF_A_THREAD];
} suspects[PROCESS_THREADS];
static bool has_suspects;

struct words race_name(int thread)
{
    struct words name = {"the master"};
    if (!thread_is_master(thread)) {
        int length = snprintf(name.text, sizeof name.text, "core %d", thread % THREADS);
        if (race_groups[1]) {
            snprintf(name.text + length, sizeof name.text - length, " of core group %d", thread / THREADS);
        }
    }
    return name;
}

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
    if (thread_is_master(one.thread) || thread_is_master(other.thread)) {
        return thread_is_master(one.thread);
    }
    if ((one.flags ^ other.flags) & ACCESS_WRITES) {
        return other.flags & ACCESS_WRITES;
    }
    if (one.site == other.site) {
        return one.thread / THREADS >= other.thread / THREADS;
    }
    return (uintptr_t)one.site > (uintptr_t)other.site;
}

static void report_own_put(struct race_party now, struct race_party put, const char *address)
{
    struct finding *finding = cause_open((struct cause){KIND_DMA_NOT_WAITED, put.site, NULL},
                                         now.flags & ACCESS_DMA ? KIND_DMA_OVERLAP : KIND_DMA_NOT_WAITED,
                                         SEVERITY_ERROR, now.site, now.thread % THREADS);
    if (finding) {
        finding_note(finding, findings_place(put.site), "the put was issued here");
        finding_help(finding, "wait for that put first");
        findings_report(finding, "%s %s before an earlier put to it has finished", verb_of(now),
                        wording_address(address).text);
    }
}

static void report_same_value(struct race_party now, struct race_party other, const char *address)
{
    struct finding *finding = findings_open(KIND_SAME_VALUE_STORE, now.site, now.thread % THREADS);
    if (finding) {
        finding_note(finding, findings_place(other.site), "the other %s is here", noun_of(other));
        finding_help(finding, "let one core store it, once");
        findings_report(finding, "%s %s is not ordered with another %s of the same value", verb_of(now),
                        wording_address(address).text, noun_of(other));
    }
}

/* Whether the core may have been ordered by code that the checker does not see. */
static bool may_be_ordered(int thread)
{
    return runs_unchecked_code(thread_core(thread));
}

/* Which core and which byte are found first depends on the master's speed, so neither is named. */
static void report_master(struct race_party master, struct race_party core, const char *address)
{
    const struct group_state *state = race_groups[core.thread / THREADS];
    /* Masters order one another in ways that the checker only guesses. */
    if (state->leader->master.now.thread != master.thread) {
        return;
    }
    struct finding *finding =
        findings_open_as(KIND_MASTER_RACE, may_be_ordered(core.thread) ? SEVERITY_WARNING : SEVERITY_ERROR,
                         NULL, master.site, THREAD_MASTER);
    if (finding) {
        finding_note(finding, findings_place(core.site), "the kernel's %s is here", noun_of(core));
        finding_note(finding, findings_place(state->spawn_site), "the kernel was spawned here");
        finding_help(finding, "move this before the spawn, or after athread_join");
        findings_report(finding, "the master's %s %s races with a %s by a kernel that it has not joined",
                        verb_of(master), wording_object(address).text, noun_of(core));
    }
}

static void report_cores(struct race_party one, struct race_party other, const char *address)
{
    bool unchecked = may_be_ordered(one.thread) || may_be_ordered(other.thread);
    struct finding *finding = findings_open_pair(KIND_RACE, unchecked ? SEVERITY_WARNING : SEVERITY_ERROR,
                                                 one.site, other.site, one.thread % THREADS);
    if (!finding) {
        return;
    }
    finding_note(finding, findings_place(other.site), "core %d's %s is here", other.thread % THREADS,
                 noun_of(other));
    if (one.thread / THREADS != other.thread / THREADS) {
        finding_help(finding,
                     "a barrier of the array orders only one core group: give each group data of its own, "
                     "or order the groups");
    } else if (in_slots(address) || (this_core && ldm_is_shared(address))) {
        finding_help(finding,
                     "several cores reach this LDM: order their accesses with a barrier, a lock or a flag");
    } else if ((one.flags | other.flags) & ACCESS_DMA) {
        finding_help(finding,
                     "give each core bytes of its own, or wait for the first transfer and then meet at a "
                     "barrier");
    } else {
        finding_help(finding,
                     "all cores share a plain global or static: make it __thread_local, or order the "
                     "accesses with a barrier or a lock");
    }
    findings_report(finding, "%s %s by %s races with a %s by %s", verb_of(one), wording_address(address).text,
                    race_name(one.thread).text, noun_of(other), race_name(other.thread).text);
}

static void report(struct conflict conflict)
{
    bool keeps =
        conflict.one.thread == conflict.other.thread || is_reported_first(conflict.one, conflict.other);
    struct race_party one = keeps ? conflict.one : conflict.other;
    struct race_party other = keeps ? conflict.other : conflict.one;
    if (thread_is_master(other.thread)) {
        return;
    }
    if (thread_is_master(one.thread)) {
        report_master(one, other, conflict.address);
    } else if (conflict.same_value) {
        report_same_value(one, other, conflict.address);
    } else if (one.thread == other.thread) {
        report_own_put(one, other, conflict.address);
    } else {
        report_cores(one, other, conflict.address);
    }
}

/* `done = 0; while (!done);` never ends if the other core's store comes first. Peterson's lock also waits on
 * a flag that it has just stored to, but on a second flag as well. */
static bool may_lose_signal(const struct conflict *conflict)
{
    return conflict->one.flags & conflict->other.flags & ACCESS_WRITES && !conflict->same_value &&
           !thread_is_master(conflict->one.thread) && !thread_is_master(conflict->other.thread) &&
           race_history.sole_flag[conflict->other.thread] == conflict->address;
}

static void report_lost_signal(struct race_party waiter, struct race_party sender, const char *address)
{
    struct finding *finding =
        findings_open_as(KIND_RACE, SEVERITY_WARNING, NULL, waiter.site, waiter.thread % THREADS);
    if (finding) {
        finding_note(finding, findings_place(sender.site), "core %d sets it here", sender.thread % THREADS);
        finding_help(finding,
                     "if that store comes first, the wait never ends: put a barrier between the two");
        findings_report(finding, "the flag %s is overwritten before a wait, while another core may set it",
                        wording_object(address).text);
    }
}

/* A variable that somebody polls is a flag. So is one that two threads only store to, if both poll others:
 * the `turn` of Peterson's lock is not looked at unless the lock is contended. */
static bool is_on_flag(const struct conflict *conflict)
{
    return shadow_get(&race_history.flags, conflict->address) ||
           (conflict->one.flags & conflict->other.flags & ACCESS_WRITES &&
            race_history.has_polled[conflict->one.thread] && race_history.has_polled[conflict->other.thread]);
}

static void suspect(const struct conflict *conflict)
{
    struct conflict *list = suspects[conflict->one.thread].list;
    int *count = &suspects[conflict->one.thread].count;
    for (int i = 0; i < *count; i++) {
        if (list[i].one.site == conflict->one.site && list[i].other.site == conflict->other.site) {
            return;
        }
    }
    if (*count == SUSPECTS_OF_A_THREAD) {
        gaps_note(GAP_HISTORY_FULL);
        return;
    }
    list[(*count)++] = *conflict;
    has_suspects = true;
}

void race_report(struct access_history *history, const struct shared_access *access,
                 const struct shadow_state *earlier, const char *address, bool same_value)
{
    struct conflict conflict = {{access->site, access->timestamp.thread, access->flags},
                                {earlier->site, earlier->thread, earlier->flags},
                                address,
                                same_value};
    /* `count++` and `while (busy); busy = 1;` lose the other thread's store. No protocol means that. */
    bool loses_update = access->flags & earlier->flags & ACCESS_WRITES &&
                        ((access->flags | earlier->flags) & ACCESS_CLAIMS ||
                         history_was_read_by(history, address, conflict.one.thread));
    if (!(access->flags & earlier->flags & ACCESS_VOLATILE) || loses_update) {
        report(conflict);
    } else if (may_lose_signal(&conflict)) {
        report_lost_signal(conflict.other, conflict.one, address);
    } else if (!is_on_flag(&conflict)) {
        suspect(&conflict);
    }
}

void race_report_volatiles(void)
{
    for (int thread = 0; has_suspects && thread < PROCESS_THREADS; thread++) {
        for (int i = 0; i < suspects[thread].count; i++) {
            if (!is_on_flag(&suspects[thread].list[i])) {
                report(suspects[thread].list[i]);
            }
        }
        suspects[thread].count = 0;
    }
    has_suspects = false;
}

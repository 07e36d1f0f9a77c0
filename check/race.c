#include "check/race.h"

#include "check/findings.h"
#include "check/wording.h"

void race_record(struct history *history, struct clock *clock, const struct access *access)
{
    unsigned flags = (access->writes ? DEED_WRITES : 0) |
                     (access->flags & SWEMU_ACCESS_VOLATILE ? DEED_VOLATILE : 0) |
                     (access->flags & SWEMU_ACCESS_ATOMIC ? DEED_ATOMIC : 0);
    if (!history_record_quickly(history, clock, access->site, flags, (uintptr_t)access->address,
                                access->bytes)) {
        clock_stamp(clock);
        struct deed deed = {access->site,   clock->now, flags, 0, clock->now.knowledge->serial,
                            access->content};
        history_record(history, &deed, access->address, access->bytes);
    }
    /* Whoever sees a flag learns what came before it, and must not learn what comes after. */
    if (access->writes && flags & (DEED_VOLATILE | DEED_ATOMIC) &&
        (!history->frugal || flags & DEED_ATOMIC)) {
        clock->closed = true;
    }
}

void race_update(struct history *history, struct clock *clock, const struct access *access)
{
    if (history_last_write(history, access->address)->flags & (DEED_ATOMIC | DEED_VOLATILE)) {
        history_learn(history, clock, access->address);
    }
    race_record(history, clock, access);
}

struct party {
    site_t site;
    int agent;
    unsigned flags;
};

static const char *verb_of(struct party party)
{
    if (party.flags & DEED_DMA) {
        return party.flags & DEED_WRITES ? "put to" : "get from";
    }
    return party.flags & DEED_WRITES ? "write to" : "read of";
}

static const char *noun_of(struct party party)
{
    if (party.flags & DEED_DMA) {
        return party.flags & DEED_WRITES ? "put" : "get";
    }
    return party.flags & DEED_WRITES ? "write" : "read";
}

/* A pair is filed under the same one of its lines, whichever came first in this run. */
static bool leads(struct party one, struct party other)
{
    if (one.agent == AGENT_MASTER || other.agent == AGENT_MASTER) {
        return one.agent == AGENT_MASTER;
    }
    if ((one.flags ^ other.flags) & DEED_WRITES) {
        return other.flags & DEED_WRITES;
    }
    return (uintptr_t)one.site >= (uintptr_t)other.site;
}

static void report_own_put(struct party now, struct party put, const char *address)
{
    struct finding *finding =
        findings_open(now.flags & DEED_DMA ? KIND_DMA_OVERLAP : KIND_DMA_NOT_WAITED, now.site, now.agent);
    if (finding) {
        finding_note(finding, findings_place(put.site), "the put was issued here");
        finding_help(finding, "wait for that put first");
        findings_file(finding, "%s %s before an earlier put to it has finished", verb_of(now),
                      wording_address(address).text);
    }
}

static void report_same_value(struct party now, struct party other, const char *address)
{
    struct finding *finding = findings_open(KIND_SAME_VALUE_STORE, now.site, now.agent);
    if (finding) {
        finding_note(finding, findings_place(other.site), "the other %s is here", noun_of(other));
        finding_help(finding, "let one core store it, once");
        findings_file(finding, "%s %s is not ordered with another %s of the same value", verb_of(now),
                      wording_address(address).text, noun_of(other));
    }
}

/* Which core and which byte come to light first depends on the master's speed, so neither is named. */
static void report_master(const struct team *team, struct party master, struct party core,
                          const char *address)
{
    struct finding *finding =
        findings_open_as(KIND_MASTER_RACE, team->agents[core.agent].blind ? SEVERITY_WARNING : SEVERITY_ERROR,
                         NULL, master.site, AGENT_MASTER);
    if (finding) {
        finding_note(finding, findings_place(core.site), "the kernel's %s is here", noun_of(core));
        finding_note(finding, findings_place(team->spawn_site), "the kernel was spawned here");
        finding_help(finding, "move this before the spawn, or after athread_join");
        findings_file(finding, "the master's %s %s races with a %s by a kernel that it has not joined",
                      verb_of(master), wording_object(address).text, noun_of(core));
    }
}

static void report_cores(const struct team *team, struct party one, struct party other, const char *address)
{
    /* Unobserved code may have ordered the two. */
    bool blind = team->agents[one.agent].blind || team->agents[other.agent].blind;
    struct finding *finding =
        findings_open_as(KIND_RACE, blind ? SEVERITY_WARNING : SEVERITY_ERROR, NULL, one.site, one.agent);
    if (!finding) {
        return;
    }
    finding_note(finding, findings_place(other.site), "core %d's %s is here", other.agent, noun_of(other));
    if ((one.flags | other.flags) & DEED_DMA) {
        finding_help(finding,
                     "give each core bytes of its own, or wait for the first transfer and then meet at a "
                     "barrier");
    } else {
        finding_help(finding,
                     "all cores share a plain global or static: make it __thread_local, or order the "
                     "accesses with a barrier or a lock");
    }
    findings_file(finding, "%s %s by core %d races with a %s by core %d", verb_of(one),
                  wording_address(address).text, one.agent, noun_of(other), other.agent);
}

void race_report(struct history *history, const struct deed *deed, const struct state *earlier,
                 const char *address, bool same_value)
{
    const struct team *team = (const struct team *)((const char *)history - offsetof(struct team, history));
    struct party one = {deed->site, deed->moment.agent, deed->flags};
    struct party other = {earlier->site, earlier->agent, earlier->flags};
    if (one.agent != other.agent && !leads(one, other)) {
        struct party first = other;
        other = one;
        one = first;
    }
    if (one.agent == AGENT_MASTER) {
        report_master(team, one, other, address);
    } else if (same_value) {
        report_same_value(one, other, address);
    } else if (one.agent == other.agent) {
        report_own_put(one, other, address);
    } else {
        report_cores(team, one, other, address);
    }
}

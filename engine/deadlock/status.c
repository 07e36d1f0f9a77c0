#include "engine/deadlock/status.h"

#include "engine/deadlock/sample.h"
#include "engine/fault/fault.h"
#include "engine/group_table.h"
#include "engine/process.h"

#include <string.h>

enum {
    ANSWER_TICK = 10 * MILLISECOND,
    CORE_TICKS = 100,  /* a core may have to wait long for its turn */
    MASTER_TICKS = 10, /* a master in a system call never answers */
};

/* What is known besides the agents' activities. */
struct evidence {
    bool is_computing[AGENTS]; /* whatever its last wait was */
    const site_t *polls;       /* for each agent the loop in which it polls, if it does; may be NULL */
};

/* Cores that are doing the same thing. */
struct party {
    uint64_t cores;
    struct core *first;
    struct wait wait;
    struct place place;
    const char *verb;
    char text[FINDING_TEXT_BYTES];
};

static struct party parties[CHIP_CORES];

/* A spin's record outlives its loop, so only an agent that is still turning counts as spinning. */
static void find_computing(struct crew *crew, struct evidence *evidence)
{
    unsigned turns[AGENTS];
    for (int agent = 0; agent < AGENTS; agent++) {
        turns[agent] = LOAD_RELAXED(activity_of(crew, agent)->turns);
    }
    sleep_ns(20 * MILLISECOND);
    for (int agent = 0; agent < AGENTS; agent++) {
        struct activity *activity = activity_of(crew, agent);
        evidence->is_computing[agent] = !LOAD_RELAXED(activity->kind) ||
                                        (turns[agent] > 0 && turns[agent] == LOAD_RELAXED(activity->turns));
    }
}

static void take_samples(struct crew *crew, const struct evidence *evidence)
{
    if (process_is_debugged()) {
        return;
    }
    sample_ask(crew, AGENT_MASTER, SAMPLE_WHEN_RUNNING);
    for (int tick = 0; tick < CORE_TICKS; tick++) {
        bool is_pending =
            tick < MASTER_TICKS && evidence->is_computing[AGENT_MASTER] && !sample_answer(crew, AGENT_MASTER);
        for (uint64_t rest = group_unfinished(&crew->group); rest;) {
            int number = cores_take(&rest);
            if (tick == 0 || !sample_answer(crew, number)) {
                sample_ask(crew, number,
                           evidence->is_computing[number] ? SAMPLE_AT_ONCE : SAMPLE_WHEN_RUNNING);
                is_pending |= evidence->is_computing[number];
            }
        }
        if (!is_pending) {
            return;
        }
        sleep_ns(ANSWER_TICK);
    }
}

/* Fills in all but the set of cores. */
static struct party party_of(struct crew *crew, int agent, const struct evidence *evidence)
{
    struct party party = {.first = agent_core(crew, agent), .wait = activity_wait(activity_of(crew, agent))};
    const struct sample *sample = sample_answer(crew, agent);
    if (evidence->polls && evidence->polls[agent]) {
        party.place = site_place(evidence->polls[agent]);
        snprintf(party.text, sizeof party.text, "in a loop that polls");
        party.verb = "waiting";
        return party;
    }
    party.place = sample && evidence->is_computing[agent] ? sample_place(sample) : party.place;
    party.verb = "running";
    if (party.place.file) {
        snprintf(party.text, sizeof party.text, "this line");
    } else if (party.wait.kind) {
        party.wait.kind->describe(party.first, &party.wait, party.text);
        party.place = site_place(party.wait.site);
        party.verb = "waiting";
    } else if (party.first) {
        snprintf(party.text, sizeof party.text, "this kernel");
        party.place = party.first->kernel ? site_place((char *)party.first->kernel + 1) : party.place;
    } else {
        snprintf(party.text, sizeof party.text, "its own code");
    }
    return party;
}

static int gather(struct crew *crew, const struct evidence *evidence)
{
    int count = 0;
    for (uint64_t rest = group_unfinished(&crew->group); rest;) {
        struct fiber *fiber = &crew->fibers[cores_take(&rest)];
        struct party *party = &parties[count];
        *party = party_of(crew, fiber->core.number, evidence);
        struct party *twin = parties;
        while (twin->place.line != party->place.line || twin->place.file != party->place.file ||
               strcmp(twin->text, party->text) != 0) {
            twin++;
        }
        twin->cores |= core_bit(fiber->core.number);
        count += twin == party;
    }
    return count;
}

static const char *agree(uint64_t cores, const char *one, const char *many)
{
    return __builtin_popcountll(cores) == 1 ? one : many;
}

static void note_party(const struct party *party, struct finding *finding)
{
    char cores[RANGES_BYTES];
    finding_note(finding, party->place, "%s %s %s %s", cores_text(party->cores, cores),
                 agree(party->cores, "is", "are"), party->verb, party->text);
}

static void note_the_rest(struct crew *crew, struct finding *finding)
{
    char text[FINDING_TEXT_BYTES];
    uint64_t started = group_started(&crew->group);
    uint64_t finished = started & ~group_unfinished(&crew->group);
    if (finished) {
        finding_note(finding, (struct place){0}, "%s %s returned from the kernel", cores_text(finished, text),
                     agree(finished, "has", "have"));
    }
    if (~started) {
        finding_note(finding, (struct place){0}, "%s %s not been started", cores_text(~started, text),
                     agree(~started, "has", "have"));
    }
}

static void note_master(struct crew *crew, const struct evidence *evidence, struct finding *finding)
{
    struct party master = party_of(crew, AGENT_MASTER, evidence);
    finding_note(finding, master.place, "the master is %s %s", master.verb, master.text);
}

/* Some notes are kept for the rest of the story. */
static void note_parties(int first, int count, struct finding *finding)
{
    uint64_t left_out = 0;
    for (int i = first; i < count; i++) {
        if (finding->note_count < FINDING_NOTES - 4) {
            note_party(&parties[i], finding);
        } else {
            left_out |= parties[i].cores;
        }
    }
    if (left_out) {
        char cores[RANGES_BYTES];
        finding_note(finding, (struct place){0}, "not listed: %s", cores_text(left_out, cores));
    }
}

static void describe(struct crew *crew, const site_t *polls, struct finding *finding)
{
    if (group_numbered(1)) {
        finding_note(finding, (struct place){0}, "in core group %d:", crew->group.number);
    }
    struct evidence evidence = {.polls = polls};
    find_computing(crew, &evidence);
    take_samples(crew, &evidence);
    int count = gather(crew, &evidence);
    if (count > 0 && !finding->place.file) {
        finding->place = parties[0].place;
        finding->cores = parties[0].cores;
    }
    note_parties(0, count, finding);
    note_the_rest(crew, finding);
    note_master(crew, &evidence, finding);
}

void status_describe(struct crew *crew, struct finding *finding)
{
    describe(crew, NULL, finding);
}

void status_explain_deadlock(struct crew *crew, struct finding *finding)
{
    const struct evidence none = {0};
    int count = gather(crew, &none);
    if (count == 0) {
        parties[0] = party_of(crew, AGENT_MASTER, &none);
    }
    /* Cores at a barrier are mostly the victims of one that is stuck elsewhere, which leads the report. */
    for (int i = 1; i < count; i++) {
        if (parties[i].wait.kind->blame > parties[0].wait.kind->blame) {
            struct party victim = parties[0];
            parties[0] = parties[i];
            parties[i] = victim;
        }
    }
    const struct party *culprit = &parties[0];
    finding->place = culprit->place;
    finding->cores = culprit->cores;
    snprintf(finding->message, sizeof finding->message, "waiting for ever %.350s", culprit->text);
    culprit->wait.kind->advise(culprit->first, &culprit->wait, finding);
    note_parties(1, count, finding);
    note_the_rest(crew, finding);
    if (count > 0) {
        note_master(crew, &none, finding);
    }
}

static void print_notes(const struct finding *finding)
{
    FILE *report = report_open();
    for (int i = 0; i < finding->note_count; i++) {
        note_print(&finding->notes[i], report, wants_colour(stderr));
    }
    report_send(report);
}

static struct finding status;

void status_print(void)
{
    struct group *group;
    for (int number = 0; (group = group_numbered(number)); number++) {
        memset(&status, 0, sizeof status);
        finding_note(&status, (struct place){0}, "the state of rank %d:", process_rank());
        status_describe(crew_of(group), &status);
        print_notes(&status);
    }
}

void status_print_stall(struct crew *crew, const site_t polls[AGENTS], int seconds)
{
    memset(&status, 0, sizeof status);
    finding_note(&status, (struct place){0},
                 "rank %d has made no progress for %d second%s, and may be in a deadlock; it runs on",
                 process_rank(), seconds, seconds == 1 ? "" : "s");
    describe(crew, polls, &status);
    print_notes(&status);
}

EXPORTED void swemu_debug_cores(void);

void swemu_debug_cores(void)
{
    status_print();
}

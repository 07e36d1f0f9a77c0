#include "engine/status.h"

#include "engine/fault.h"

#include <string.h>

/* Cores that are doing the same thing. */
struct party {
    uint64_t cores;
    struct core *first;
    struct wait wait;
    struct place place;
    char text[FINDING_TEXT_BYTES];
};

static struct party parties[CHIP_CORES];

/* A spin's record outlives its loop, so only a core that is still turning counts as spinning. */
static uint64_t cores_past_their_spin(struct crew *crew, uint64_t cores)
{
    unsigned turns[CHIP_CORES];
    for (int number = 0; number < CHIP_CORES; number++) {
        turns[number] = PEEK(crew->fibers[number].activity.turns);
    }
    nap(20 * MILLISECOND);
    uint64_t past = 0;
    while (cores) {
        int number = cores_take(&cores);
        if (turns[number] > 0 && turns[number] == PEEK(crew->fibers[number].activity.turns)) {
            past |= core_bit(number);
        }
    }
    return past;
}

static int gather(struct crew *crew, uint64_t computing)
{
    int count = 0;
    for (uint64_t rest = group_unfinished(&crew->group); rest;) {
        struct fiber *fiber = &crew->fibers[cores_take(&rest)];
        struct party *party = &parties[count];
        *party = (struct party){.first = &fiber->core, .wait = activity_wait(&fiber->activity)};
        if (party->wait.kind && !(computing & core_bit(fiber->core.number))) {
            party->wait.kind->describe(&fiber->core, &party->wait, party->text);
            party->place = site_place(party->wait.site);
        } else {
            party->wait.kind = NULL;
            party->place = fiber->core.kernel ? site_place((char *)fiber->core.kernel + 1) : party->place;
        }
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
    finding_note(finding, party->place, "%s %s %s%s", cores_text(party->cores, cores),
                 agree(party->cores, "is", "are"), party->wait.kind ? "waiting " : "running this kernel",
                 party->text);
}

static void note_the_rest(struct crew *crew, struct finding *finding, bool with_master)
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
    struct wait wait = activity_wait(&crew->master_activity);
    if (with_master && wait.kind) {
        wait.kind->describe(NULL, &wait, text);
        finding_note(finding, site_place(wait.site), "the master is waiting %s", text);
    } else if (with_master) {
        finding_note(finding, (struct place){0}, "the master is running its own code");
    }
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

void status_describe(struct crew *crew, struct finding *finding)
{
    if (group_numbered(1)) {
        finding_note(finding, (struct place){0}, "in core group %d:", crew->group.number);
    }
    int count = gather(crew, cores_past_their_spin(crew, group_unfinished(&crew->group)));
    if (count > 0 && !finding->place.file) {
        finding->place = parties[0].place;
        finding->cores = parties[0].cores;
    }
    note_parties(0, count, finding);
    note_the_rest(crew, finding, true);
}

void status_explain_deadlock(struct crew *crew, struct finding *finding)
{
    int count = gather(crew, 0);
    if (count == 0) {
        parties[0] = (struct party){.wait = activity_wait(&crew->master_activity)};
        parties[0].wait.kind->describe(NULL, &parties[0].wait, parties[0].text);
        parties[0].place = site_place(parties[0].wait.site);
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
    note_the_rest(crew, finding, count > 0);
}

void status_print(void)
{
    static struct finding status;
    struct group *group;
    for (int number = 0; (group = group_numbered(number)); number++) {
        memset(&status, 0, sizeof status);
        finding_note(&status, (struct place){0}, "the state of rank %d:", process_rank());
        status_describe(crew_of(group), &status);
        FILE *report = report_open();
        for (int i = 0; i < status.note_count; i++) {
            note_print(&status.notes[i], report, wants_colour(stderr));
        }
        report_send(report);
    }
}

EXPORTED void swemu_debug_cores(void);

void swemu_debug_cores(void)
{
    status_print();
}

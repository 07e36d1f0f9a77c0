/* Reports waits that last long, but cannot be proved a deadlock. */
#include "engine/deadlock/deadlock.h"

#include "engine/deadlock/sample.h"
#include "engine/deadlock/status.h"
#include "engine/events.h"
#include "engine/group_table.h"
#include "engine/process.h"
#include "engine/wait.h"

enum {
    CHECKS_PER_PERIOD = 40,
    QUIET_CHECKS = 4, /* a PE that shows no activity in this many checks is sampled */
};

struct stall_history {
    unsigned waits;
    unsigned turns;
    unsigned overdue_turns;
    int64_t since; /* when `waits` last changed */
    int quiet_checks;
    int64_t sampled_since;
    struct repetition repetition;
    int64_t seen_waiting; /* when it was last found in a wait that had lasted for the whole period */
    bool is_polling;
};

static struct watch {
    bool has_reported; /* in a leader's */
    unsigned launches;
    uint64_t unfinished;
    int64_t last_check; /* in a leader's */
    struct stall_history pes[PE_COUNT];
} watches[CHIP_MOST_GROUPS];

static void forget_samples(struct stall_history *history, int64_t now)
{
    history->sampled_since = now;
    history->repetition = (struct repetition){0};
}

static bool keeps_repeating(struct group_scheduler *scheduler, int pe, struct stall_history *history,
                            int64_t now)
{
    const struct sample *sample = history->quiet_checks > QUIET_CHECKS ? sample_answer(scheduler, pe) : NULL;
    bool repeats = sample && repetition_add(&history->repetition, sample);
    if (sample && !history->repetition.state_count) {
        history->sampled_since = now;
        history->seen_waiting = 0;
    }
    if (sample || history->quiet_checks % QUIET_CHECKS == 0) {
        sample_ask(scheduler, pe, SAMPLE_WHEN_RUNNING);
    }
    return repeats && repetition_is_sure(&history->repetition) &&
           now - history->sampled_since >= process_patience();
}

static bool has_waited_long(struct group_scheduler *scheduler, int pe, struct stall_history *history,
                            int64_t now)
{
    struct activity *activity = activity_of(scheduler, pe);
    struct wait wait = activity_wait(activity);
    unsigned waits = LOAD_RELAXED(activity->waits);
    unsigned turns = LOAD_RELAXED(activity->turns);
    unsigned overdue_turns = LOAD_RELAXED(activity->overdue_turns);
    bool has_moved = waits != history->waits;
    bool has_turned = turns != history->turns;
    bool has_polled = overdue_turns != history->overdue_turns;
    history->waits = waits;
    history->turns = turns;
    history->overdue_turns = overdue_turns;
    history->since = has_moved ? now : history->since;
    history->is_polling |= has_polled;

    bool is_blocked = wait.kind && turns == 0;
    if (!has_moved && !has_turned && !has_polled && !is_blocked) {
        return ++history->quiet_checks >= QUIET_CHECKS && keeps_repeating(scheduler, pe, history, now);
    }
    history->quiet_checks = 0;
    forget_samples(history, now);
    return has_polled || (now - history->since >= process_patience() &&
                          reach_of(pe_core(scheduler, pe), &wait) != REACH_ENDED);
}

/* Whether the PE has been seen in a long wait lately. A loop that sleeps does not iterate between every two
 * checks. */
static bool follow(struct group_scheduler *scheduler, int pe, int64_t now)
{
    struct stall_history *history = &watches[scheduler->group.number].pes[pe];
    if (has_waited_long(scheduler, pe, history, now)) {
        history->seen_waiting = now;
    }
    bool waits = history->seen_waiting && now - history->seen_waiting < process_patience() / 2;
    history->is_polling &= waits;
    return waits;
}

static void report(struct group_scheduler *scheduler, const struct watch *watch)
{
    site_t polls[PE_COUNT];
    for (int pe = 0; pe < PE_COUNT; pe++) {
        polls[pe] = watch->pes[pe].is_polling ? LOAD_RELAXED(activity_of(scheduler, pe)->overdue_site) : NULL;
    }
    status_print_stall(scheduler, polls, (int)(process_patience() / SECOND));
}

static void start_afresh(struct group_scheduler *scheduler, struct watch *watch, int64_t now)
{
    for (int pe = 0; pe < PE_COUNT; pe++) {
        watch->pes[pe] =
            (struct stall_history){.since = now,
                                   .sampled_since = now,
                                   .overdue_turns = LOAD_RELAXED(activity_of(scheduler, pe)->overdue_turns)};
    }
}

enum stall {
    GETTING_ON,
    ALL_WAIT,
    ONE_HOLDS_ALL, /* under a listener, a core without wait points keeps the others from running */
};

static enum stall follow_cores(struct group_scheduler *scheduler, int64_t now)
{
    struct watch *watch = &watches[scheduler->group.number];
    unsigned launches = LOAD_RELAXED(scheduler->launches);
    uint64_t unfinished = group_unfinished(&scheduler->group);
    if (launches != watch->launches || unfinished != watch->unfinished) {
        watch->launches = launches;
        watch->unfinished = unfinished;
        start_afresh(scheduler, watch, now);
        return GETTING_ON;
    }
    bool all_wait = true;
    EACH_CORE (number, unfinished) {
        bool waits = follow(scheduler, number, now);
        all_wait &= waits;
        if (listener && waits && repetition_is_sure(&watch->pes[number].repetition)) {
            return ONE_HOLDS_ALL;
        }
    }
    return all_wait && !deadlock_is_count_watched(scheduler, unfinished) ? ALL_WAIT : GETTING_ON;
}

void stall_check(struct group_scheduler *leader, int64_t now)
{
    struct watch *watch = &watches[leader->group.number];
    struct group_scheduler *end = team_end(leader);
    bool is_started = false;
    for (struct group_scheduler *member = leader; member < end; member++) {
        is_started |= LOAD_RELAXED(member->started) != 0;
    }
    if (watch->has_reported || !is_started ||
        now - watch->last_check < process_patience() / CHECKS_PER_PERIOD) {
        return;
    }
    watch->last_check = now;
    bool all_wait = true;
    bool one_holds_all = false;
    for (struct group_scheduler *member = leader; member < end; member++) {
        enum stall stall = follow_cores(member, now);
        all_wait &= stall == ALL_WAIT;
        one_holds_all |= stall == ONE_HOLDS_ALL;
    }
    all_wait &= follow(leader, PE_MASTER, now);
    watch->has_reported = all_wait || one_holds_all;
    for (struct group_scheduler *member = leader; member < end && watch->has_reported; member++) {
        if (LOAD_RELAXED(member->started)) {
            report(member, &watches[member->group.number]);
        }
    }
}

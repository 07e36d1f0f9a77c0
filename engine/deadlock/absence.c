#include "engine/deadlock/absence.h"

#include "engine/deadlock/sample.h"
#include "engine/host/tasks.h"
#include "engine/master_order.h"

enum {
    LEAST_NAPS = 4,
    BETWEEN_LISTINGS = 100 * MILLISECOND,
};

static struct evidence {
    int64_t since;
    bool has_asked; /* for a sample */
    struct repetition repetition;
    int naps;
    int64_t nap_began; /* by the master's CPU time */
    int64_t listed_at;
    int64_t blocked_time; /* see time_if_all_blocked */
    bool are_all_blocked;
} evidence_of_teams[CHIP_MOST_GROUPS];

static bool spins(struct group_scheduler *leader, struct evidence *evidence)
{
    const struct sample *sample = evidence->has_asked ? sample_answer(leader, PE_MASTER) : NULL;
    if (sample) {
        repetition_add(&evidence->repetition, sample);
    }
    if (sample || !evidence->has_asked) {
        evidence->has_asked = true;
        sample_ask(leader, PE_MASTER, SAMPLE_WHEN_RUNNING);
    }
    return repetition_is_sure(&evidence->repetition);
}

/* The CPU time of the program's threads if they are all blocked, and otherwise 0. */
static int64_t time_if_all_blocked(void)
{
    static unsigned long ids[MOST_TASKS];
    int64_t time = 0;
    for (int i = tasks_list(ids) - 1; i >= 0; i--) {
        struct task_status status = task_status(ids[i]);
        if (status.state != TASK_SERVES && !task_is_ours(ids[i])) {
            if (status.state != TASK_BLOCKED) {
                return 0;
            }
            time += status.cpu_nanoseconds;
        }
    }
    return time;
}

enum absence absence_judge(struct group_scheduler *leader, int64_t since, int64_t now)
{
    struct evidence *evidence = &evidence_of_teams[leader->group.number];
    unsigned long id = (unsigned long)LOAD_RELAXED(leader->master.thread_id);
    if (master_awaits_turn(id)) {
        since = now;
    }
    if (since > evidence->since) {
        *evidence = (struct evidence){.since = since, .listed_at = evidence->listed_at};
    }
    struct task_status master = task_status(id);
    if (master.state == TASK_NAPS && master.cpu_nanoseconds != evidence->nap_began) {
        evidence->nap_began = master.cpu_nanoseconds;
        evidence->naps++;
    }
    if ((master.state == TASK_BLOCKED || master.state == TASK_GONE) &&
        now - evidence->listed_at > BETWEEN_LISTINGS) {
        int64_t time = time_if_all_blocked();
        evidence->are_all_blocked = time && time == evidence->blocked_time;
        evidence->blocked_time = time;
        evidence->listed_at = now;
    }
    if (evidence->are_all_blocked || (master.state != TASK_WAITS && spins(leader, evidence))) {
        return ABSENCE_WAITS;
    }
    if (now - evidence->since > master_patience()) {
        return ABSENCE_OVERDUE;
    }
    return evidence->naps >= LEAST_NAPS ? ABSENCE_NAPS : ABSENCE_WORKS;
}

#include "engine/deadlock/deadlock.h"

#include "abi/hooks.h"
#include "engine/deadlock/external_writers.h"
#include "engine/deadlock/status.h"
#include "engine/fault/fault.h"
#include "engine/group_table.h"

struct glance {
    enum wait_reach reach;
    unsigned waits;
    unsigned turns;
};

struct look {
    bool valid;
    unsigned launches;
    uint64_t unfinished;
    struct glance agents[AGENTS];
};

static struct look first_looks[CHIP_MOST_GROUPS];

static struct glance glance_at(struct activity *activity, struct core *core)
{
    struct glance glance = {REACH_ENDED, LOAD_RELAXED(activity->waits), LOAD_RELAXED(activity->turns)};
    struct wait wait = activity_wait(activity);
    if (wait.kind) {
        glance.reach = wait.kind->reach(core, &wait);
    }
    return glance;
}

static bool others_are_running(const struct crew *crew)
{
    struct group *group;
    for (int number = 0; (group = group_numbered(number)); number++) {
        if (group != &crew->group && group_unfinished(group)) {
            return true;
        }
    }
    return external_writers_include_threads() || external_writers_include_handlers();
}

/* Whether something besides the group and its master could still end one of the first agents' waits. */
static bool has_other_writers(struct crew *crew, const struct look *look, int agents)
{
    const volatile void *cleared = crew; /* the last word found to have none */
    for (int agent = 0; agent < agents; agent++) {
        struct activity *activity = activity_of(crew, agent);
        const volatile void *word = LOAD_RELAXED(activity->word);
        if (look->agents[agent].reach != REACH_ANY_THREAD || word == cleared) {
            continue;
        }
        if ((cleared == crew && others_are_running(crew)) || external_writers_share(word)) {
            return true;
        }
        cleared = word;
    }
    return false;
}

/* How the spins stand to the variables in which spins count their turns. A count that is read is progress. */
enum counts {
    COUNTS_UNREAD,
    COUNTS_PERHAPS_READ,
    COUNTS_READ,
};

/* NULL unless the agent's last wait is a spin. */
static struct activity *spin_of(struct crew *crew, uint64_t cores, int agent)
{
    struct activity *activity = activity_of(crew, agent);
    bool is_live = agent == AGENT_MASTER || cores & core_bit(agent);
    return is_live && LOAD_RELAXED(activity->kind) && LOAD_RELAXED(activity->turns) > 0 ? activity : NULL;
}

static enum counts compare_with_tally(struct activity *reader, struct activity *counter)
{
    int flags = LOAD_RELAXED(reader->spin_flags);
    uintptr_t word = (uintptr_t)LOAD_RELAXED(reader->word);
    uintptr_t tally = (uintptr_t)LOAD_RELAXED(counter->tally);
    if (word < tally + LOAD_RELAXED(counter->tally_bytes) &&
        tally < word + (unsigned)(flags >> SWEMU_SPIN_BYTES_SHIFT)) {
        return COUNTS_READ;
    }
    return flags & SWEMU_SPIN_WORD_ONLY ? COUNTS_UNREAD : COUNTS_PERHAPS_READ;
}

static enum counts survey_counts(struct crew *crew, uint64_t cores)
{
    enum counts worst = COUNTS_UNREAD;
    for (int agent = 0; agent < AGENTS; agent++) {
        struct activity *counter = spin_of(crew, cores, agent);
        for (int other = 0; counter && LOAD_RELAXED(counter->tally) && other < AGENTS; other++) {
            struct activity *reader = spin_of(crew, cores, other);
            enum counts own = reader ? compare_with_tally(reader, counter) : COUNTS_UNREAD;
            worst = own > worst ? own : worst;
        }
    }
    return worst;
}

bool deadlock_is_count_watched(struct crew *crew, uint64_t cores)
{
    return survey_counts(crew, cores) == COUNTS_READ;
}

enum verdict {
    MOVED,
    UNDECIDED, /* a spin has not had its two turns yet */
    STUCK,
};

static enum verdict compare(const struct glance *before, const struct glance *now)
{
    if (before->reach == REACH_ENDED || now->reach == REACH_ENDED || before->waits != now->waits) {
        return MOVED;
    }
    return now->turns == 0 || now->turns - before->turns > 2 ? STUCK : UNDECIDED;
}

static enum verdict judge(struct crew *crew, const struct look *before, const struct look *now)
{
    if (!before->valid || before->launches != now->launches || before->unfinished != now->unfinished) {
        return MOVED;
    }
    enum verdict verdict = STUCK;
    bool master_matters = !LOAD_RELAXED(crew->whole) || !now->unfinished;
    for (uint64_t rest = now->unfinished; rest;) {
        int number = cores_take(&rest);
        enum verdict own = compare(&before->agents[number], &now->agents[number]);
        verdict = own < verdict ? own : verdict;
        master_matters |= now->agents[number].reach >= REACH_MASTER;
    }
    if (master_matters) {
        enum verdict own = compare(&before->agents[AGENT_MASTER], &now->agents[AGENT_MASTER]);
        verdict = own < verdict ? own : verdict;
    }
    if (verdict == STUCK && (survey_counts(crew, now->unfinished) != COUNTS_UNREAD ||
                             has_other_writers(crew, now, master_matters ? AGENTS : CHIP_CORES))) {
        return MOVED;
    }
    return verdict;
}

static _Noreturn void report(struct crew *crew)
{
    struct finding *finding = fault_begin(KIND_DEADLOCK, NULL, "deadlock");
    status_explain_deadlock(crew, finding);
    fault_end(finding);
}

void deadlock_look(struct crew *crew, bool queued)
{
    struct look *before = &first_looks[crew->group.number];
    if (queued || !LOAD_RELAXED(crew->started)) {
        before->valid = false;
        return;
    }
    struct look now = {.valid = true,
                       .launches = LOAD_RELAXED(crew->launches),
                       .unfinished = group_unfinished(&crew->group)};
    for (uint64_t rest = now.unfinished; rest;) {
        struct fiber *fiber = &crew->fibers[cores_take(&rest)];
        now.agents[fiber->core.number] = glance_at(&fiber->activity, &fiber->core);
    }
    now.agents[AGENT_MASTER] = glance_at(&crew->master_activity, NULL);
    /* A thread that was the last other writer may have written and ended just before it was counted, so the
     * verdict has to be reached twice. */
    static bool was_stuck[CHIP_MOST_GROUPS];
    enum verdict verdict = judge(crew, before, &now);
    if (verdict == STUCK && was_stuck[crew->group.number]) {
        report(crew);
    }
    if (verdict != UNDECIDED) {
        was_stuck[crew->group.number] = verdict == STUCK;
        *before = now;
    }
}

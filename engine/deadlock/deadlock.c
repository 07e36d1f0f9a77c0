#include "engine/deadlock/deadlock.h"

#include "abi/hooks.h"
#include "engine/deadlock/external_writers.h"
#include "engine/deadlock/status.h"
#include "engine/fault/fault.h"
#include "engine/group_table.h"

struct pe_snapshot {
    enum wait_reach reach;
    unsigned waits;
    unsigned turns;
};

struct group_snapshot {
    bool valid;
    unsigned launches;
    uint64_t unfinished;
    struct pe_snapshot pes[PE_COUNT];
};

static struct group_snapshot first_snapshots[CHIP_MOST_GROUPS];

static struct pe_snapshot snapshot_of(struct activity *activity, struct core *core)
{
    struct pe_snapshot pe_snapshot = {REACH_ENDED, LOAD_RELAXED(activity->waits),
                                      LOAD_RELAXED(activity->turns)};
    struct wait wait = activity_wait(activity);
    if (wait.kind) {
        pe_snapshot.reach = wait.kind->reach(core, &wait);
    }
    return pe_snapshot;
}

static bool others_are_running(const struct group_scheduler *scheduler)
{
    struct group *group;
    for (int number = 0; (group = group_numbered(number)); number++) {
        if (group != &scheduler->group && group_unfinished(group)) {
            return true;
        }
    }
    return external_writers_include_threads() || external_writers_include_handlers();
}

/* Whether something besides the group and its master could still end the wait of a PE numbered below `pes`.
 */
static bool has_other_writers(struct group_scheduler *scheduler, const struct group_snapshot *snapshot,
                              int pes)
{
    const volatile void *cleared = scheduler; /* the last word found to have none */
    for (int pe = 0; pe < pes; pe++) {
        struct activity *activity = activity_of(scheduler, pe);
        const volatile void *word = LOAD_RELAXED(activity->word);
        if (snapshot->pes[pe].reach != REACH_ANY_THREAD || word == cleared) {
            continue;
        }
        if ((cleared == scheduler && others_are_running(scheduler)) || external_writers_share(word)) {
            return true;
        }
        cleared = word;
    }
    return false;
}

/* A spin loop may count its iterations in a variable. If another spin loop reads that counter, it may yet
 * end. */
enum counts {
    COUNTS_UNREAD,
    COUNTS_PERHAPS_READ,
    COUNTS_READ,
};

/* NULL unless the PE's last wait is a spin. */
static struct activity *spin_of(struct group_scheduler *scheduler, uint64_t cores, int pe)
{
    struct activity *activity = activity_of(scheduler, pe);
    bool is_live = pe == PE_MASTER || cores & core_bit(pe);
    return is_live && LOAD_RELAXED(activity->kind) && LOAD_RELAXED(activity->turns) > 0 ? activity : NULL;
}

static enum counts compare_with_counter(struct activity *reader, struct activity *writer)
{
    int flags = LOAD_RELAXED(reader->spin_flags);
    uintptr_t word = (uintptr_t)LOAD_RELAXED(reader->word);
    uintptr_t counter = (uintptr_t)LOAD_RELAXED(writer->counter);
    if (word < counter + LOAD_RELAXED(writer->counter_bytes) &&
        counter < word + (unsigned)(flags >> SWEMU_SPIN_BYTES_SHIFT)) {
        return COUNTS_READ;
    }
    return flags & SWEMU_SPIN_WORD_ONLY ? COUNTS_UNREAD : COUNTS_PERHAPS_READ;
}

static enum counts classify_counts(struct group_scheduler *scheduler, uint64_t cores)
{
    enum counts worst = COUNTS_UNREAD;
    for (int pe = 0; pe < PE_COUNT; pe++) {
        struct activity *writer = spin_of(scheduler, cores, pe);
        for (int other = 0; writer && LOAD_RELAXED(writer->counter) && other < PE_COUNT; other++) {
            struct activity *reader = spin_of(scheduler, cores, other);
            enum counts own = reader ? compare_with_counter(reader, writer) : COUNTS_UNREAD;
            worst = own > worst ? own : worst;
        }
    }
    return worst;
}

bool deadlock_is_count_watched(struct group_scheduler *scheduler, uint64_t cores)
{
    return classify_counts(scheduler, cores) == COUNTS_READ;
}

enum progress {
    MOVED,
    UNDECIDED, /* a spin has not had its two turns yet */
    STUCK,
};

static enum progress compare(const struct pe_snapshot *before, const struct pe_snapshot *now)
{
    if (before->reach == REACH_ENDED || now->reach == REACH_ENDED || before->waits != now->waits) {
        return MOVED;
    }
    return now->turns == 0 || now->turns - before->turns > 2 ? STUCK : UNDECIDED;
}

static enum progress compare_snapshots(struct group_scheduler *scheduler, const struct group_snapshot *before,
                                       const struct group_snapshot *now)
{
    if (!before->valid || before->launches != now->launches || before->unfinished != now->unfinished) {
        return MOVED;
    }
    enum progress progress = STUCK;
    bool master_matters = !LOAD_RELAXED(scheduler->whole) || !now->unfinished;
    for (uint64_t rest = now->unfinished; rest;) {
        int number = cores_take(&rest);
        enum progress own = compare(&before->pes[number], &now->pes[number]);
        progress = own < progress ? own : progress;
        master_matters |= now->pes[number].reach >= REACH_MASTER;
    }
    if (master_matters) {
        enum progress own = compare(&before->pes[PE_MASTER], &now->pes[PE_MASTER]);
        progress = own < progress ? own : progress;
    }
    if (progress == STUCK && (classify_counts(scheduler, now->unfinished) != COUNTS_UNREAD ||
                              has_other_writers(scheduler, now, master_matters ? PE_COUNT : CHIP_CORES))) {
        return MOVED;
    }
    return progress;
}

static _Noreturn void report(struct group_scheduler *scheduler)
{
    struct finding *finding = fault_begin(KIND_DEADLOCK, NULL, "deadlock");
    status_explain_deadlock(scheduler, finding);
    fault_end(finding);
}

void deadlock_check(struct group_scheduler *scheduler, bool queued)
{
    struct group_snapshot *before = &first_snapshots[scheduler->group.number];
    if (queued || !LOAD_RELAXED(scheduler->started)) {
        before->valid = false;
        return;
    }
    struct group_snapshot now = {.valid = true,
                                 .launches = LOAD_RELAXED(scheduler->launches),
                                 .unfinished = group_unfinished(&scheduler->group)};
    for (uint64_t rest = now.unfinished; rest;) {
        struct fiber *fiber = &scheduler->fibers[cores_take(&rest)];
        now.pes[fiber->core.number] = snapshot_of(&fiber->activity, &fiber->core);
    }
    now.pes[PE_MASTER] = snapshot_of(&scheduler->master_activity, NULL);
    /* Another thread may have written the word and exited just before the threads were counted, so two
     * comparisons in a row must find the group stuck. */
    static bool was_stuck[CHIP_MOST_GROUPS];
    enum progress progress = compare_snapshots(scheduler, before, &now);
    if (progress == STUCK && was_stuck[scheduler->group.number]) {
        report(scheduler);
    }
    if (progress != UNDECIDED) {
        was_stuck[scheduler->group.number] = progress == STUCK;
        *before = now;
    }
}

#include "profile/sw26010/replay.h"

#include "abi/hooks.h"
#include "engine/host/lock.h"

enum {
    LONG_LOG = 2048,
    /* Between two calls of the runtime, a core can use up a window in each of its four ports. */
    LOG_ENTRIES = LONG_LOG + 4 * SWEMU_WINDOW_MESSAGES + 1,
    RUNS = 64,
    /* After so many switches in which only sleeping cores could run, nothing will empty the logs. */
    MOST_IDLE_SWITCHES = 4096,
    FORCED_GETS = 1 << 30, /* how far a forced replay may run ahead of the puts */
    TALLIES = 64,
    CLOCK_STEP = 256, /* the entries between two updates of a clock */
    PREFETCHED = 24,  /* entries; the host's own prefetcher cannot follow 64 logs */
    KIND_BITS = SWEMU_LOGGED_PUT | 1,
};

struct run {
    uint64_t receivers;
    unsigned count;                /* of its puts */
    unsigned positions[CHIP_SIDE]; /* of its first message in each receiver's queue, in their order */
};

/* The run whose puts are being replayed. */
struct open_run {
    unsigned puts_left; /* 0 if no run is open */
    unsigned queue_count;
    uint64_t receivers;
    struct timed_queue *queues[CHIP_SIDE];
};

/* A core's log, and how far the replay has come. The cores take turns after a few entries, so it is compact.
 */
struct log {
    _Alignas(CACHE_LINE_BYTES) struct swemu_logged_message *next;
    struct swemu_logged_message *end;   /* when the core last paused */
    struct swemu_logged_message *spent; /* the entries before it are on the clock, */
    ticks_t metered;                    /* and so is this part of the meter's ticks */
    ticks_t start;                      /* the core's time at `spent`, less `metered` */
    ticks_t waited;                     /* in the entries after `spent` */
    ticks_t last_wait;                  /* on the meter; as without batches, the work after it stays there */
    unsigned first_run[2], end_run[2];  /* by direction */
    struct open_run open_runs[2];
};

struct log_storage {
    struct run runs[RUNS][2];
    struct swemu_logged_message skipped; /* just before the entries */
    struct swemu_logged_message entries[LOG_ENTRIES];
};

static struct group_logs {
    uint64_t due;     /* the cores whose replay may be able to go on */
    uint64_t stalled; /* those that wait for it to end */
    unsigned idle_switches;
    const struct kernel_stats *kernel; /* that began last */
    struct log_storage *storage;       /* for each core; it takes no memory until it is used */
    struct log logs[CHIP_CORES];
} all_logs[CHIP_MOST_GROUPS];

/* A cache of the statistics of a few operations. */
static struct tally {
    uintptr_t operation;
    struct kernel_stats *kernel;
    ticks_t waited;
    uint64_t puts;
} tallies[TALLIES];

struct timed_queue timed_queues[CHIP_MOST_GROUPS][2][CHIP_CORES];

static struct group_logs *logs_of(const struct core_clock *clock)
{
    return &all_logs[clock->core->group->number];
}

static struct log *log_of(const struct core_clock *clock)
{
    return &logs_of(clock)->logs[clock->core->number];
}

static site_t *site_of(uintptr_t operation)
{
    return (site_t *)(operation & ~(uintptr_t)KIND_BITS);
}

static struct log_storage *storage_of(const struct core_clock *clock)
{
    return &logs_of(clock)->storage[clock->core->number];
}

static bool is_empty(const struct log *log)
{
    return log->next >= log->end;
}

/* Takes in what the core has logged since it last paused. */
static void catch_up(struct core_clock *clock)
{
    struct log *log = log_of(clock);
    if (clock->kernel) {
        log->end = clock->meter->next_logged;
        log->start = *clock->now - log->metered;
        logs_of(clock)->due |= is_empty(log) ? 0 : core_bit(clock->core->number);
    }
}

/* ---- Replaying ---- */

static void empty_tally(struct tally *tally)
{
    if (tally->operation) {
        uint64_t *counts = stats_site(tally->kernel, *site_of(tally->operation));
        counts[COUNT_SYNC] += tally->waited;
        counts[COUNT_MESSAGES] += tally->puts;
        *tally = (struct tally){0};
    }
}

static void empty_tallies(void)
{
    for (int i = 0; i < TALLIES; i++) {
        empty_tally(&tallies[i]);
    }
}

static __attribute__((noinline, cold)) void reuse_tally(struct tally *tally, const struct core_clock *clock,
                                                        uintptr_t operation)
{
    empty_tally(tally);
    *tally = (struct tally){.operation = operation, .kernel = clock->kernel};
}

static inline struct tally *tally_slot(uintptr_t operation)
{
    return &tallies[operation / sizeof(uint64_t) % TALLIES];
}

static inline struct tally *tally_of(const struct core_clock *clock, uintptr_t operation)
{
    struct tally *tally = tally_slot(operation);
    if (UNLIKELY(tally->operation != operation)) {
        reuse_tally(tally, clock, operation);
    }
    return tally;
}

static void update_clock(struct core_clock *clock, struct log *log)
{
    if (log->next > log->spent) {
        clock_spend(clock, STATE_COMPUTE, log->last_wait - log->metered, NULL);
        clock_spend(clock, STATE_SYNC, log->waited, NULL);
        log->metered = log->last_wait;
        log->start += log->waited;
        log->waited = 0;
        log->spent = log->next;
    }
}

static void restart_log(struct core_clock *clock, struct log *log)
{
    clock->meter->next_logged = log->next = log->end = log->spent = storage_of(clock)->entries;
    log->metered = log->waited = log->last_wait = 0;
}

static void clear_log(struct core_clock *clock, struct log *log)
{
    update_clock(clock, log);
    clock->meter->ticks -= log->metered;
    restart_log(clock, log);
}

/* Whether each receiver has had the runs before this one. */
static bool is_runs_turn(const struct run *run, struct timed_queue *queues, int sender)
{
    const unsigned *position = run->positions;
    for (uint64_t rest = run->receivers; rest; position++) {
        struct timed_queue *queue = &queues[cores_take(&rest)];
        if ((int)(*position - queue->put_count) > 0) {
            queue->waiting_senders |= core_bit(sender);
            return false;
        }
    }
    return true;
}

/* Opens the core's next run, unless it must wait for another log. */
static __attribute__((noinline)) bool open_next_run(const struct core_clock *clock, int direction,
                                                    bool is_forced)
{
    struct log *log = log_of(clock);
    struct timed_queue *queues = queues_of(clock->core->group, direction);
    const struct run *run = &storage_of(clock)->runs[log->first_run[direction] % RUNS][direction];
    if (log->first_run[direction] == log->end_run[direction] ||
        !(is_forced || is_runs_turn(run, queues, clock->core->number))) {
        return false;
    }
    struct open_run *open = &log->open_runs[direction];
    *open = (struct open_run){.puts_left = run->count, .receivers = run->receivers};
    for (uint64_t rest = run->receivers; rest;) {
        open->queues[open->queue_count++] = &queues[cores_take(&rest)];
    }
    return true;
}

/* Returns the time of the put, or 0 if a queue is full. */
static inline __attribute__((always_inline)) ticks_t
put_into(struct timed_queue *const *queues, unsigned count, int sender, ticks_t now, bool is_forced)
{
#pragma GCC unroll 7
    for (unsigned i = 0; i < count; i++) {
        struct timed_queue *queue = queues[i];
        if (UNLIKELY((int)(queue->put_count - queue->got_count) >= SW26010_MESSAGE_DEPTH) && !is_forced) {
            queue->waiting_senders |= core_bit(sender);
            return 0;
        }
        now = MAX(now, queue_room(queue, REPLAY_SLOTS));
    }
    ticks_t arrival = now + this_chip->costs->message_ticks;
    ticks_t gap = this_chip->costs->message_gap_ticks;
#pragma GCC unroll 7
    for (unsigned i = 0; i < count; i++) {
        queue_put(queues[i], arrival, gap, REPLAY_SLOTS);
    }
    return now;
}

/* Likewise. A broadcast has code of its own, with no loop. */
static __attribute__((noinline)) ticks_t put_into_run(const struct open_run *run, int sender, ticks_t now,
                                                      bool is_forced)
{
    return run->queue_count == CHIP_SIDE - 1 && !is_forced
               ? put_into(run->queues, CHIP_SIDE - 1, sender, now, false)
               : put_into(run->queues, run->queue_count, sender, now, is_forced);
}

/* Replays the log's next entries, as long as they are gets whose message has been put and whose tally is in
 * place. It calls nothing, so all that it needs stays in registers. */
static __attribute__((noinline)) void replay_gets(struct log *log, struct timed_queue *row,
                                                  struct timed_queue *column, unsigned missing_allowed)
{
    struct swemu_logged_message *entry = log->next;
    ticks_t start = log->start + log->waited;
    unsigned row_got = row->got_count;
    unsigned column_got = column->got_count;
    unsigned row_end = row->put_count + missing_allowed;
    unsigned column_end = column->put_count + missing_allowed;
    for (; entry < log->end && !(entry->operation & SWEMU_LOGGED_PUT); entry++) {
        __builtin_prefetch(entry + PREFETCHED, 0, 2);
        uintptr_t operation = entry->operation;
        struct tally *tally = tally_slot(operation);
        ticks_t *slot;
        if (UNLIKELY(tally->operation != operation)) {
            break;
        }
        if (operation & SWEMU_COLUMN) {
            if ((int)(column_end - column_got) <= 0) {
                break;
            }
            slot = &column->slots[column_got++ % REPLAY_SLOTS];
        } else {
            if ((int)(row_end - row_got) <= 0) {
                break;
            }
            slot = &row->slots[row_got++ % REPLAY_SLOTS];
        }
        ticks_t now = start + entry->ticks;
        if (*slot > now) {
            tally->waited += *slot - now;
            start = *slot - entry->ticks;
            log->last_wait = entry->ticks;
        } else {
            *slot = now;
        }
    }
    row->got_count = row_got;
    column->got_count = column_got;
    log->next = entry;
    log->waited = start - log->start;
}

/* Replays the log's next entry, which is a put. Returns false if it must wait for another log. */
static inline __attribute__((always_inline)) bool replay_put(const struct core_clock *clock,
                                                             struct group_logs *group, struct log *log,
                                                             int number, bool is_forced)
{
    const struct swemu_logged_message *entry = log->next;
    int direction = entry->operation & SWEMU_COLUMN;
    struct open_run *run = &log->open_runs[direction];
    if (!run->puts_left && !open_next_run(clock, direction, is_forced)) {
        return false;
    }
    ticks_t now = log->start + log->waited + entry->ticks;
    ticks_t sent = put_into_run(run, number, now, is_forced);
    if (!sent) {
        return false;
    }
    __builtin_prefetch(entry + PREFETCHED, 0, 2);
    struct tally *tally = tally_of(clock, entry->operation);
    tally->puts++;
    tally->waited += sent - now;
    log->waited += sent - now;
    log->last_wait = sent > now ? entry->ticks : log->last_wait;
    log->next++;
    log->first_run[direction] += --run->puts_left == 0;
    group->due |= run->receivers;
    return true;
}

/* Replays a core's log until it must wait for another's. If `is_forced`, it takes the queues as they are. */
static inline __attribute__((always_inline)) void replay(struct core_clock *clock, struct group_logs *group,
                                                         int number, bool is_forced)
{
    struct log *log = &group->logs[number];
    struct timed_queue *row = &timed_queues[group - all_logs][SWEMU_ROW][number];
    struct timed_queue *column = &timed_queues[group - all_logs][SWEMU_COLUMN][number];
    const struct swemu_logged_message *first = log->next;
    for (bool goes_on = true; goes_on && !is_empty(log);) {
        if (log->next->operation & SWEMU_LOGGED_PUT) {
            goes_on = replay_put(clock, group, log, number, is_forced);
        } else {
            tally_of(clock, log->next->operation);
            replay_gets(log, row, column, is_forced ? FORCED_GETS : 0);
            goes_on = is_empty(log) || log->next->operation & SWEMU_LOGGED_PUT ||
                      tally_slot(log->next->operation)->operation != log->next->operation;
        }
    }
    if (log->next > first) {
        group->due |= row->waiting_senders | column->waiting_senders;
        row->waiting_senders = column->waiting_senders = 0;
    }
    if (log->next == log->end) {
        clear_log(clock, log);
    } else if (log->next - log->spent >= CLOCK_STEP) {
        update_clock(clock, log);
    }
}

static void replay_due(struct group_clock *clocks, struct group_logs *group)
{
    while (group->due) {
        for (uint64_t round = group->due; round;) {
            int number = cores_take(&round);
            group->due &= ~core_bit(number);
            if (!is_empty(&group->logs[number])) {
                replay(&clocks->clocks[number], group, number, false);
            }
        }
    }
    empty_tallies();
}

/* The machine would hang here, or a message has passed through code that logs none. */
static void force(struct core_clock *clock)
{
    clock->kernel->messages.is_irregular = true;
    replay(clock, logs_of(clock), clock->core->number, true);
    clear_log(clock, log_of(clock));
}

uint64_t replay_before_switch(struct group *engine_group, uint64_t ready)
{
    struct group_clock *clocks = engine_group->listener_data;
    struct group_logs *group = &all_logs[engine_group->number];
    if (!clocks->settle_messages) {
        return ready;
    }
    catch_up(&clocks->clocks[clocks->running]);
    for (;;) {
        replay_due(clocks, group);
        for (uint64_t rest = group->stalled; rest;) {
            int number = cores_take(&rest);
            group->stalled &= is_empty(&group->logs[number]) ? ~core_bit(number) : UINT64_MAX;
        }
        uint64_t free = ready & ~group->stalled;
        group->idle_switches = free & ~clocks->asleep ? 0 : group->idle_switches + 1;
        if (free == ready || (free && group->idle_switches < MOST_IDLE_SWITCHES)) {
            return free;
        }
        force(&clocks->clocks[__builtin_ctzll(ready & group->stalled)]);
    }
}

/* ---- The running core ---- */

void replay_settle(struct core_clock *clock)
{
    if (!replay_is_on(clock) || clock->meter->next_logged <= log_of(clock)->next) {
        return;
    }
    struct group_logs *group = logs_of(clock);
    swemu_fence(); /* it sends what is in the outbox */
    catch_up(clock);
    replay_due(clock->group, group);
    while (!is_empty(log_of(clock))) {
        group->stalled |= core_bit(clock->core->number);
        core_yield();
    }
}

void replay_make_room(struct core_clock *clock)
{
    const struct log *log = log_of(clock);
    if (clock->meter->next_logged > storage_of(clock)->entries + LONG_LOG ||
        MAX(log->end_run[0] - log->first_run[0], log->end_run[1] - log->first_run[1]) > RUNS / 2) {
        replay_settle(clock);
    }
}

void replay_add_run(struct core_clock *clock, int direction, uint64_t receivers, unsigned count)
{
    struct log *log = log_of(clock);
    struct timed_queue *queues = queues_of(clock->core->group, direction);
    struct run *run = &storage_of(clock)->runs[log->end_run[direction]++ % RUNS][direction];
    clock->counts[COUNT_MESSAGES] += count;
    *run = (struct run){.receivers = receivers, .count = count};
    for (unsigned *position = run->positions; receivers; position++) {
        struct timed_queue *queue = &queues[cores_take(&receivers)];
        *position = queue->announced;
        queue->announced += count;
    }
}

bool replay_skip_next(struct core_clock *clock, site_t last_site)
{
    bool was_logged = clock->meter->next_logged == storage_of(clock)->entries;
    if (was_logged && last_site) {
        *site_of(storage_of(clock)->skipped.operation) = last_site;
    }
    clock->meter->next_logged = &storage_of(clock)->skipped;
    return was_logged;
}

/* ---- On and off ---- */

static void resize_rings(const struct group_clock *group, unsigned from, unsigned to)
{
    for (int i = 0; i < 2 * CHIP_CORES; i++) {
        struct timed_queue *queue = &queues_of(group->clocks[0].core->group, i % 2)[i / 2];
        struct timed_queue old = *queue;
        for (unsigned number = old.put_count - REPLAY_SLOTS; number != old.put_count; number++) {
            queue->slots[number % to] = old.slots[number % from];
        }
        queue->announced = queue->put_count;
    }
}

void replay_switch_on(struct group_clock *group)
{
    for (int i = 0; i < 2 * CHIP_CORES; i++) {
        const struct timed_queue *queue = &queues_of(group->clocks[0].core->group, i % 2)[i / 2];
        if (queue->put_count - queue->got_count > REPLAY_SLOTS) {
            return;
        }
    }
    resize_rings(group, QUEUE_SLOTS, REPLAY_SLOTS);
    group->settle_messages = replay_settle;
}

static bool is_quiet(const struct core_clock *clock)
{
    bool quiet = true;
    for (int number = 0; number < CHIP_CORES; number++) {
        quiet &= !clock->group->clocks[number].kernel || number == clock->core->number;
        for (int direction = 0; direction < 2; direction++) {
            const struct timed_queue *queue = &queues_of(clock->core->group, direction)[number];
            quiet &= queue->announced == queue->got_count && queue->put_count == queue->got_count;
        }
    }
    return quiet;
}

void replay_begin_kernel(struct core_clock *clock)
{
    struct group_logs *group = logs_of(clock);
    if (!(this_chip->features & CHIP_HAS_MESH)) {
        return;
    }
    if (!group->storage) {
        group->storage = stats_allocate(CHIP_CORES * sizeof *group->storage);
    }
    bool is_new = clock->kernel != group->kernel || clock->kernel->messages.is_irregular;
    if (replay_is_on(clock) && is_new && is_quiet(clock)) {
        resize_rings(clock->group, REPLAY_SLOTS, QUEUE_SLOTS);
        clock->group->settle_messages = NULL;
    }
    group->kernel = clock->kernel;
    restart_log(clock, log_of(clock));
}

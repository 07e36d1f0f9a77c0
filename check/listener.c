/* The checker's ear to the engine, and the events that do nothing but order the agents. */
#include "check/agent.h"
#include "check/coverage.h"
#include "check/findings.h"
#include "check/race.h"
#include "check/storage.h"
#include "engine/events.h"
#include "engine/group.h"
#include "engine/host/lock.h"
#include "engine/wait.h"

#include <stdlib.h>
#include <unistd.h>

static struct team *teams[CHIP_MOST_GROUPS];
static atomic_bool faulted;
static bool overflowed; /* the fault is one that a leak may explain */
static pid_t owner;

/* Cores run only when the master waits, so one that never does would end the program with nothing checked. */
static void let_kernel_run(void)
{
    const struct team *team = this_group && !this_core ? this_group->listener_data : NULL;
    int64_t deadline = now_nanoseconds() + SECOND;
    while (team && !team->log.has_waited && getpid() == owner && group_unfinished(this_group) && !faulted &&
           now_nanoseconds() < deadline) {
        poll_turn();
    }
}

static void start(void)
{
    owner = getpid();
    marks_start();
    findings_start();
    atexit(let_kernel_run);
}

static bool fault(const struct finding *finding)
{
    overflowed = finding->kind == KIND_LDM_OVERFLOW;
    faulted = true;
    return findings_add_fault(finding);
}

static void finish(void)
{
    for (int number = 0; number < this_chip->groups; number++) {
        struct team *team = teams[number];
        if (!team) {
            continue;
        }
        if (!faulted) {
            master_catch_up(team);
        }
        for (int i = 0; i < CHIP_CORES; i++) {
            if (!faulted && !team->running) {
                message_check_unread(&team->agents[i]);
            }
            if (faulted ? overflowed : !team->running) {
                objects_check_leaks(&team->agents[i]);
            }
        }
    }
    findings_finish();
}

static void group_created(struct group *group)
{
    struct team *team = storage_reserve(sizeof *team);
    team->group = group;
    team->log.entries = storage_reserve(MASTER_LOG_ENTRIES * sizeof *team->log.entries);
    team->history.conflict = race_report;
    history_start(&team->history);
    clock_start(&team->master, AGENT_MASTER);
    for (int i = 0; i < CHIP_CORES; i++) {
        struct agent *agent = &team->agents[i];
        agent->core = group->cores[i];
        agent->history = &team->history;
        agent->core->listener_data = agent;
        clock_start(&agent->clock, i);
    }
    group->listener_data = teams[group->number] = team;
    master_watch(team);
}

static void order(struct clock *first, struct clock *then)
{
    struct moment moment = clock_release(first);
    clock_acquire(then, moment);
    knowledge_drop(moment.knowledge);
}

/* Returns how many clocks there are. */
static int clocks_of(struct team *team, uint64_t cores, struct clock **clocks)
{
    int count = 0;
    while (cores) {
        clocks[count++] = &team->agents[cores_take(&cores)].clock;
    }
    return count;
}

/* Cores at rest know nothing that the master does not, so a meeting says no more than a spawn or a join. */
static void meet_master(struct team *team, uint64_t cores)
{
    struct clock *clocks[AGENTS] = {&team->master};
    master_catch_up(team);
    clock_meet(clocks, 1 + clocks_of(team, cores, clocks + 1));
}

static void spawn(struct group *group, uint64_t cores, void *kernel, bool resident, site_t site)
{
    (void)resident;
    struct team *team = group->listener_data;
    meet_master(team, cores);
    team->running |= cores;
    team->spawns++;
    team->spawn_site = site;
    team->log.has_waited = false;
    coverage_check_master(site);
    bool blind = coverage_check(kernel, site, AGENT_MASTER) != COVERAGE_OBSERVED;
    while (cores) {
        struct agent *agent = &team->agents[cores_take(&cores)];
        agent->blind = blind;
        agent->lock = NULL;
    }
    master_watch(team);
}

static void join(struct group *group, uint64_t cores, site_t site)
{
    (void)site;
    struct team *team = group->listener_data;
    meet_master(team, cores);
    team->running &= ~cores;
    if (!team->running) {
        history_clear(&team->history);
        for (int i = 0; i < CHIP_CORES; i++) {
            claims_clear(&team->agents[i]);
        }
    }
    master_watch(team);
}

static void kernel_begin(struct core *core)
{
    claims_watch(agent_of(core), core->kernel);
}

static void kernel_end(struct core *core)
{
    flights_kernel_end(agent_of(core));
}

static void waited(struct core *core, const volatile void *word, int64_t wanted, site_t site)
{
    struct reply_word *reply = flights_word(agent_of(core), word);
    if (reply) {
        flights_see_reply(agent_of(core), reply, wanted, site);
    }
}

static void barrier_arrived(struct core *core, site_t site)
{
    claims_watch(agent_of(core), site);
    agent_of(core)->lock = NULL;
    agent_publish(agent_of(core), true);
}

static void barrier_met(struct group *group, uint64_t cores)
{
    struct clock *clocks[AGENTS];
    int count = clocks_of(group->listener_data, cores, clocks);
    if (count) {
        clock_meet(clocks, count);
    }
}

static void atomic(struct core *core, volatile void *word, int bytes, site_t site)
{
    struct team *team = core ? core->group->listener_data : this_group ? this_group->listener_data : NULL;
    if (!team || !team->running) {
        return;
    }
    struct clock *clock = core ? &agent_of(core)->clock : &team->master;
    if (core) {
        core_yield(); /* or one core would take every task of a pool, and meet no other */
        agent_publish(agent_of(core), false);
        agent_note_atomic(agent_of(core), word);
    }
    master_catch_up(team);
    struct access access = {.address = (const char *)word,
                            .bytes = bytes,
                            .flags = SWEMU_ACCESS_ATOMIC,
                            .writes = true,
                            .site = site};
    race_update(&team->history, clock, &access);
}

static void signal_sent(struct core *core, site_t site)
{
    (void)site;
    agent_publish(agent_of(core), false);
}

static void signal_handled(struct core *sender, bool finished)
{
    struct team *team = sender->group->listener_data;
    master_catch_up(team);
    if (finished) {
        order(&team->master, &agent_of(sender)->clock);
    } else {
        order(&agent_of(sender)->clock, &team->master);
    }
}

static const struct listener checker = {
    .mode = "check",
    .body = SWEMU_BODY_CHECKED,
    .start = start,
    .finish = finish,
    .fault = fault,
    .group_created = group_created,
    .spawn = spawn,
    .join = join,
    .signal_handled = signal_handled,
    .kernel_begin = kernel_begin,
    .kernel_end = kernel_end,
    .object_created = objects_created,
    .object_destroyed = objects_destroyed,
    .transfer_issued = flights_issued,
    .transfer_moving = footprint_record_put,
    .transfer_replied = flights_replied,
    .transfer_fence = flights_fence,
    .waited = waited,
    .barrier_arrived = barrier_arrived,
    .barrier_met = barrier_met,
    .message_put = message_put,
    .message_got = message_got,
    .atomic = atomic,
    .signal_sent = signal_sent,
};

__attribute__((constructor(LISTENER_PRIORITY))) static void offer(void)
{
    listener_offer(&checker);
}

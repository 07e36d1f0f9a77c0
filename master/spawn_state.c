#include "master/spawn_state.h"

#include "abi/options.h"
#include "athread/sw26010/athread.h"
#include "engine/events.h"
#include "engine/fault/fault.h"
#include "engine/fault/sides.h"
#include "engine/master_order.h"
#include "engine/runtimes.h"
#include "engine/wait.h"

#include <string.h>

static struct spawn_state spawn_states[CHIP_MOST_GROUPS];

struct spawn_state *spawn_state_if_any(void)
{
    return this_group ? &spawn_states[this_group->number] : NULL;
}

struct spawn_state *spawn_state_require(const char *call, site_t site)
{
    runtimes_require_joined(call, site);
    if (!this_group && runtimes_have_group()) {
        athread_init();
    } else if (!this_group) {
        spawn_state_missing(call, site);
    }
    return &spawn_states[this_group->number];
}

uint64_t spawn_state_granted(void)
{
    long cores = option_number(OPTION_CORES, 0, CHIP_CORES, CHIP_CORES);
    return cores == CHIP_CORES ? UINT64_MAX : core_bit((int)cores) - 1;
}

struct spawn_state *spawn_state_of(const struct group *group)
{
    return &spawn_states[group->number];
}

void spawn_state_reset(struct group *group)
{
    struct spawn_state *spawn_state = spawn_state_of(group);
    spawn_state->group = group;
    spawn_state->usable = spawn_state_granted();
    spawn_state->selected = spawn_state->usable;
    spawn_state->is_resident = false;
    memset(spawn_state->core_of_id, -1, sizeof spawn_state->core_of_id);
}

static _Noreturn void refuse_unjoined(const struct spawn_state *spawn_state, const char *call, site_t site)
{
    struct finding *finding =
        fault_begin(KIND_ATHREAD_MISUSE, site, "%s before the last spawn has been joined", call);
    finding_note(finding, site_place(spawn_state->spawn_site), "that spawn is here");
    fault_end_with(finding, "call athread_join() first");
}

void spawn_state_halt(site_t site)
{
    struct spawn_state *spawn_state = spawn_state_if_any();
    if (!spawn_state) {
        return;
    }
    if (group_started(this_group)) {
        refuse_unjoined(spawn_state, "athread_halt", site);
    }
    spawn_state->halt_site = site;
}

void spawn_state_start(struct spawn_state *spawn_state, const struct launch *launch, const char *call,
                       site_t site)
{
    if (group_started(spawn_state->group) & (launch->whole ? UINT64_MAX : launch->cores)) {
        refuse_unjoined(spawn_state, call, site);
    }
    if (spawn_state->halt_site) {
        struct finding *finding = fault_begin(KIND_ATHREAD_MISUSE, site, "%s after athread_halt", call);
        finding_note(finding, site_place(spawn_state->halt_site), "the cores were stopped here");
        fault_end_with(finding, "call athread_halt() once, at the end of the program, or not at all");
    }
    if (!launch->kernel) {
        fault_raise(KIND_ATHREAD_MISUSE, site, "pass SLAVE_FUN(name)", "%s of a NULL function", call);
    }
    master_step_begin();
    sides_require_slave(launch->kernel, "the kernel is", site);
    spawn_state->spawn_site = site;
    spawn_state->trying_since = 0;
    spawn_state->is_spawned = true;
    serial_lock_acquire();
    RAISE(spawn, spawn_state->group, launch->cores, launch->kernel, spawn_state->is_resident, site);
    group_start(spawn_state->group, launch);
    serial_lock_release();
    master_step_end();
}

void spawn_state_spawn(void *kernel, void *argument, const char *call, site_t site)
{
    struct spawn_state *spawn_state = spawn_state_require(call, site);
    struct launch launch = {
        .kernel = kernel, .argument = argument, .cores = spawn_state->selected, .whole = true};
    spawn_state_start(spawn_state, &launch, call, site);
}

static uint64_t require_started(const struct spawn_state *spawn_state, uint64_t cores, const char *call,
                                site_t site)
{
    if (!spawn_state->is_spawned) {
        fault_raise(KIND_ATHREAD_MISUSE, site, "join each spawn once", "%s with nothing running", call);
    }
    return group_started(spawn_state->group) & cores;
}

void spawn_state_join(struct spawn_state *spawn_state, uint64_t cores, const char *call, site_t site)
{
    cores = require_started(spawn_state, cores, call, site);
    master_step_begin();
    group_wait(spawn_state->group, cores, site);
    spawn_state->created &= ~cores;
    spawn_state->is_spawned = group_started(spawn_state->group) != 0;
    serial_lock_acquire();
    RAISE(join, spawn_state->group, cores, site);
    serial_lock_release();
    spawn_state_joined();
    master_step_end();
}

bool spawn_state_try_join(struct spawn_state *spawn_state, uint64_t cores, const char *call, site_t site)
{
    if (group_unfinished(spawn_state->group) & require_started(spawn_state, cores, call, site)) {
        spawn_state->trying_since = idle_turn(spawn_state->trying_since, site);
        poll_turn();
        return false;
    }
    spawn_state_join(spawn_state, cores, call, site);
    return true;
}

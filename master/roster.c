#include "master/roster.h"

#include "engine/events.h"
#include "engine/fault.h"
#include "engine/options.h"
#include "engine/sides.h"
#include "engine/wait.h"

#include <string.h>

static struct roster rosters[CHIP_GROUPS];

struct roster *roster_if_any(void)
{
    return this_group ? &rosters[this_group->number] : NULL;
}

struct roster *roster_require(const char *call, site_t site)
{
    if (!this_group) {
        fault_raise(KIND_ATHREAD_MISUSE, site, "call athread_init() first, in each thread that spawns",
                    "%s before athread_init", call);
    }
    return &rosters[this_group->number];
}

uint64_t roster_granted(void)
{
    long cores = option_number(OPTION_CORES, 0, CHIP_CORES, CHIP_CORES);
    return cores == CHIP_CORES ? UINT64_MAX : core_bit((int)cores) - 1;
}

void roster_init(site_t site)
{
    bool is_first = !this_group;
    if (is_first) {
        group_acquire(site);
    }
    struct roster *roster = roster_require("athread_init", site);
    if (is_first) {
        roster->usable = roster_granted();
        roster->selected = roster->usable;
        roster->is_resident = false;
        memset(roster->core_of_id, -1, sizeof roster->core_of_id);
    }
    roster->halt_site = NULL;
}

static _Noreturn void refuse_unjoined(const struct roster *roster, const char *call, site_t site)
{
    struct finding *finding =
        fault_begin(KIND_ATHREAD_MISUSE, site, "%s before the last spawn has been joined", call);
    finding_note(finding, site_place(roster->spawn_site), "that spawn is here");
    finding_help(finding, "call athread_join() first");
    fault_end(finding);
}

void roster_halt(site_t site)
{
    struct roster *roster = roster_if_any();
    if (!roster) {
        return;
    }
    if (group_started(this_group)) {
        refuse_unjoined(roster, "athread_halt", site);
    }
    roster->halt_site = site;
}

void roster_start(struct roster *roster, const struct launch *launch, const char *call, site_t site)
{
    if (group_started(this_group) & (launch->whole ? UINT64_MAX : launch->cores)) {
        refuse_unjoined(roster, call, site);
    }
    if (roster->halt_site) {
        struct finding *finding = fault_begin(KIND_ATHREAD_MISUSE, site, "%s after athread_halt", call);
        finding_note(finding, site_place(roster->halt_site), "the cores were stopped here");
        finding_help(finding, "call athread_halt() once, at the end of the program, or not at all");
        fault_end(finding);
    }
    if (!launch->kernel) {
        fault_raise(KIND_ATHREAD_MISUSE, site, "pass SLAVE_FUN(name)", "%s of a NULL function", call);
    }
    sides_require_slave(launch->kernel, "the kernel is", site);
    roster->spawn_site = site;
    roster->trying_since = 0;
    roster->is_spawned = true;
    baton_take();
    RAISE(spawn, this_group, launch->cores, launch->kernel, roster->is_resident, site);
    group_start(this_group, launch);
    baton_give();
}

void roster_spawn(void *kernel, void *argument, const char *call, site_t site)
{
    struct roster *roster = roster_require(call, site);
    struct launch launch = {.kernel = kernel, .argument = argument, .cores = roster->selected, .whole = true};
    roster_start(roster, &launch, call, site);
}

static uint64_t require_started(const struct roster *roster, uint64_t cores, const char *call, site_t site)
{
    if (!roster->is_spawned) {
        fault_raise(KIND_ATHREAD_MISUSE, site, "join each spawn once", "%s with nothing running", call);
    }
    return group_started(this_group) & cores;
}

void roster_join(struct roster *roster, uint64_t cores, const char *call, site_t site)
{
    cores = require_started(roster, cores, call, site);
    group_wait(this_group, cores, site);
    roster->created &= ~cores;
    roster->is_spawned = group_started(this_group) != 0;
    baton_take();
    RAISE(join, this_group, cores, site);
    baton_give();
}

bool roster_try_join(struct roster *roster, uint64_t cores, const char *call, site_t site)
{
    if (group_unfinished(this_group) & require_started(roster, cores, call, site)) {
        roster->trying_since = idle_turn(roster->trying_since, site);
        poll_turn();
        return false;
    }
    roster_join(roster, cores, call, site);
    return true;
}

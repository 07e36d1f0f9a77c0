/* Slave threads that are created and waited for one by one, by their logical id. */
#include "athread/athread.h"
#include "engine/wait.h"
#include "master/roster.h"

static bool is_id(int id)
{
    return id >= 0 && id < CHIP_CORES;
}

static bool is_running(const struct roster *roster, int id)
{
    return roster->core_of_id[id] >= 0 && roster->created & core_bit(roster->core_of_id[id]);
}

int __real_athread_create(int id, void *kernel, void *argument)
{
    struct roster *roster = roster_require("athread_create", CALLER_SITE());
    if (!is_id(id) || is_running(roster, id)) {
        return -EINVAL;
    }
    uint64_t idle = roster->usable & ~group_started(this_group);
    if (!idle) {
        return -EAGAIN;
    }
    int core = idle & core_bit(id) ? id : cores_take(&idle);
    for (int other = 0; other < CHIP_CORES; other++) {
        if (roster->core_of_id[other] == core) {
            roster->core_of_id[other] = -1;
        }
    }
    roster->core_of_id[id] = (int8_t)core;
    roster->created |= core_bit(core);
    struct launch launch = {.kernel = kernel, .argument = argument, .cores = core_bit(core), .first_id = id};
    roster_start(roster, &launch, "athread_create", CALLER_SITE());
    return 0;
}

int athread_wait(int id)
{
    struct roster *roster = roster_require(__func__, CALLER_SITE());
    if (!is_id(id) || !is_running(roster, id)) {
        return is_id(id) ? -ESRCH : -EINVAL;
    }
    roster_join(roster, core_bit(roster->core_of_id[id]), __func__, CALLER_SITE());
    return 0;
}

int athread_end(int id)
{
    struct roster *roster = roster_require(__func__, CALLER_SITE());
    if (!is_id(id) || roster->core_of_id[id] < 0) {
        return -ESRCH;
    }
    uint64_t core = core_bit(roster->core_of_id[id]);
    if (group_unfinished(this_group) & core) {
        return -EINVAL;
    }
    if (is_running(roster, id)) {
        roster_join(roster, core, __func__, CALLER_SITE());
    }
    roster->core_of_id[id] = -1;
    roster->usable &= ~core;
    roster->selected &= ~core;
    return 0;
}

int athread_cancel(int id)
{
    struct roster *roster = roster_require(__func__, CALLER_SITE());
    if (!is_id(id) || !is_running(roster, id)) {
        return is_id(id) ? -ESRCH : -EINVAL;
    }
    struct core *core = this_group->cores[roster->core_of_id[id]];
    while (group_unfinished(this_group) & core_bit(core->number)) {
        core_cancel(core, true);
        poll_turn();
    }
    core_cancel(core, false);
    roster_join(roster, core_bit(core->number), __func__, CALLER_SITE());
    roster->core_of_id[id] = -1;
    return 0;
}

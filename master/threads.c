/* Slave threads that are created and waited for one by one, by their logical id. */
#include "athread/sw26010/athread.h"
#include "engine/wait.h"
#include "master/spawn_state.h"

static bool is_id(int id)
{
    return id >= 0 && id < CHIP_CORES;
}

static bool is_running(const struct spawn_state *spawn_state, int id)
{
    return spawn_state->core_of_id[id] >= 0 && spawn_state->created & core_bit(spawn_state->core_of_id[id]);
}

int __real_athread_create(int id, void *kernel, void *argument)
{
    struct spawn_state *spawn_state = spawn_state_require("athread_create", CALLER_SITE());
    if (!is_id(id) || is_running(spawn_state, id)) {
        return -EINVAL;
    }
    uint64_t idle = spawn_state->usable & ~group_started(this_group);
    if (!idle) {
        return -EAGAIN;
    }
    int core = idle & core_bit(id) ? id : cores_take(&idle);
    for (int other = 0; other < CHIP_CORES; other++) {
        if (spawn_state->core_of_id[other] == core) {
            spawn_state->core_of_id[other] = -1;
        }
    }
    spawn_state->core_of_id[id] = (int8_t)core;
    spawn_state->created |= core_bit(core);
    struct launch launch = {.kernel = kernel, .argument = argument, .cores = core_bit(core), .first_id = id};
    spawn_state_start(spawn_state, &launch, "athread_create", CALLER_SITE());
    return 0;
}

int athread_wait(int id)
{
    struct spawn_state *spawn_state = spawn_state_require(__func__, CALLER_SITE());
    if (!is_id(id) || !is_running(spawn_state, id)) {
        return is_id(id) ? -ESRCH : -EINVAL;
    }
    spawn_state_join(spawn_state, core_bit(spawn_state->core_of_id[id]), __func__, CALLER_SITE());
    return 0;
}

int athread_end(int id)
{
    struct spawn_state *spawn_state = spawn_state_require(__func__, CALLER_SITE());
    if (!is_id(id) || spawn_state->core_of_id[id] < 0) {
        return -ESRCH;
    }
    uint64_t core = core_bit(spawn_state->core_of_id[id]);
    if (group_unfinished(this_group) & core) {
        return -EINVAL;
    }
    if (is_running(spawn_state, id)) {
        spawn_state_join(spawn_state, core, __func__, CALLER_SITE());
    }
    spawn_state->core_of_id[id] = -1;
    spawn_state->usable &= ~core;
    spawn_state->selected &= ~core;
    return 0;
}

int athread_cancel(int id)
{
    struct spawn_state *spawn_state = spawn_state_require(__func__, CALLER_SITE());
    if (!is_id(id) || !is_running(spawn_state, id)) {
        return is_id(id) ? -ESRCH : -EINVAL;
    }
    struct core *core = this_group->cores[spawn_state->core_of_id[id]];
    while (group_unfinished(this_group) & core_bit(core->number)) {
        core_cancel(core, true);
        poll_turn();
    }
    core_cancel(core, false);
    spawn_state_join(spawn_state, core_bit(core->number), __func__, CALLER_SITE());
    spawn_state->core_of_id[id] = -1;
    return 0;
}

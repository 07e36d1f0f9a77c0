/* Starting kernels on the SW26010-Pro, on one core group or on all that bsub -mpecg gives the process. The
 * groups are made when they are first needed. Memory is coherent here, so there is no cache to flush. */
#include "abi/options.h"
#include "engine/fault/fault.h"
#include "engine/master_order.h"
#include "engine/node.h"
#include "engine/runtimes.h"
#include "engine/wait.h"
#include "master/spawn_state.h"
#include "master/sw26010pro/interface.h"
#include "master/sw26010pro/output.h"

#include <pthread.h>

static unsigned masked_groups; /* started by athread_spawn_cgmask, and not yet joined */

static void acquire_groups(int count, site_t site)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    if (this_group && group_numbered(count - 1)) {
        return;
    }
    master_step_begin();
    pthread_mutex_lock(&mutex);
    group_acquire_team(count, site);
    for (int number = 0; number < count; number++) {
        if (!spawn_state_of(group_numbered(number))->group) {
            spawn_state_reset(group_numbered(number));
        }
    }
    pthread_mutex_unlock(&mutex);
    master_step_end();
}

void spawn_state_missing(const char *call, site_t site)
{
    (void)call;
    acquire_groups(1, site);
}

void spawn_state_joined(void)
{
    EACH_GROUP (group) {
        if (group_started(group)) {
            return;
        }
    }
    ordered_output_flush();
}

/* Here and below, a set of groups has a bit for each of the process's groups. */
static int join(unsigned groups, const char *call, site_t site)
{
    runtimes_require_joined(call, site);
    struct group *group;
    for (int number = 0; groups >> number && (group = group_numbered(number)); number++) {
        if (groups >> number & 1 && spawn_state_of(group)->is_spawned) {
            spawn_state_require(call, site);
            spawn_state_join(spawn_state_of(group), UINT64_MAX, call, site);
        }
    }
    return 0;
}

/* ---- One group ---- */

int athread_init(void)
{
    acquire_groups(1, CALLER_SITE());
    return 0;
}

int athread_halt(void)
{
    return 0;
}

int __real_athread_spawn(void *kernel, void *argument, int flush)
{
    (void)flush;
    spawn_state_spawn(kernel, argument, "athread_spawn", CALLER_SITE());
    return 0;
}

int __real_athread_spawn64_arg(void *kernel, void *argument)
{
    spawn_state_spawn(kernel, argument, "athread_spawn64", CALLER_SITE());
    return 0;
}

int athread_join(void)
{
    return join(1, __func__, CALLER_SITE());
}

int athread_enter64_arg(void)
{
    return athread_enter64();
}

int athread_leave64_arg(void)
{
    return athread_leave64();
}

unsigned long athread_get_pemask(void)
{
    const struct spawn_state *spawn_state = spawn_state_if_any();
    return spawn_state ? spawn_state->usable : spawn_state_granted();
}

unsigned long athread_idle(void)
{
    uint64_t busy = group_numbered(0) ? group_unfinished(group_numbered(0)) : 0;
    if (busy) {
        poll_turn();
    }
    return athread_get_pemask() & ~busy;
}

/* ---- Several groups ---- */

static unsigned all_groups(void)
{
    return (1U << groups_per_rank) - 1;
}

static int spawn(unsigned groups, void *kernel, void *argument, const char *call, site_t site)
{
    for (int number = 0; groups >> number; number++) {
        struct spawn_state *spawn_state = spawn_state_of(group_numbered(number));
        struct launch launch = {.kernel = kernel,
                                .argument = argument,
                                .cores = spawn_state->selected,
                                .first_id = number * __builtin_popcountll(spawn_state->selected),
                                .whole = true,
                                .groups = groups};
        if (groups >> number & 1) {
            spawn_state_start(spawn_state, &launch, call, site);
        }
    }
    return 0;
}

static void require_groups(const char *call, site_t site)
{
    if (!option_text(OPTION_GROUPS)) {
        fault_raise(KIND_ATHREAD_MISUSE, site, "start the job with bsub -mpecg 6, or use athread_spawn",
                    "%s in a job that has only one core group for each process", call);
    }
    acquire_groups(groups_per_rank, site);
}

int athread_init_cgs(void)
{
    acquire_groups(groups_per_rank, CALLER_SITE());
    return 0;
}

int __real_athread_spawn_cgs(void *kernel, void *argument, int flush)
{
    (void)flush;
    require_groups("athread_spawn_cgs", CALLER_SITE());
    return spawn(all_groups(), kernel, argument, "athread_spawn_cgs", CALLER_SITE());
}

int athread_join_cgs(void)
{
    return join(all_groups(), __func__, CALLER_SITE());
}

int swemu_spawn_cgmask(unsigned long mask, void *kernel, void *argument)
{
    require_groups("athread_spawn_cgmask", CALLER_SITE());
    unsigned groups = node_own_groups(mask, "athread_spawn_cgmask", CALLER_SITE());
    masked_groups |= groups;
    return spawn(groups, kernel, argument, "athread_spawn_cgmask", CALLER_SITE());
}

int athread_join_cgmask(void)
{
    unsigned groups = masked_groups;
    masked_groups = 0;
    return join(groups, __func__, CALLER_SITE());
}

static int set_resident(bool is_resident, site_t site)
{
    acquire_groups(groups_per_rank, site);
    for (int number = 0; number < groups_per_rank; number++) {
        spawn_state_of(group_numbered(number))->is_resident = is_resident;
    }
    return 0;
}

int athread_enter64_cgs(void)
{
    return set_resident(true, CALLER_SITE());
}

int athread_leave64_cgs(void)
{
    join(all_groups(), __func__, CALLER_SITE());
    return set_resident(false, CALLER_SITE());
}

/* ---- Other spellings, and Fortran's ---- */

ALSO_CALLED(athread_init, CRTS_init);
ALSO_CALLED(athread_join, athread_join64_arg);

SAME_IN_FORTRAN(athread_init);
SAME_IN_FORTRAN(athread_halt);
SAME_IN_FORTRAN(athread_join);
SAME_IN_FORTRAN(athread_idle);
SAME_IN_FORTRAN(athread_init_cgs);
SAME_IN_FORTRAN(athread_join_cgs);
SAME_IN_FORTRAN(athread_enter64_arg);
SAME_IN_FORTRAN(athread_leave64_arg);
IN_FORTRAN(athread_init, crts_init_);
IN_FORTRAN(athread_init_cgs, crts_init_all_);
IN_FORTRAN(athread_halt, crts_athread_halt_);
IN_FORTRAN(athread_join, crts_athread_join_);
IN_FORTRAN(athread_join, athread_join64_arg_);

/* These never look at the flag, which Fortran leaves out. */
IN_FORTRAN(__real_athread_spawn, athread_spawn_);
IN_FORTRAN(__real_athread_spawn, athread_spawn_noflush_);
IN_FORTRAN(__real_athread_spawn, crts_athread_spawn_);
IN_FORTRAN(__real_athread_spawn, crts_athread_spawn_noflush_);
IN_FORTRAN(__real_athread_spawn_cgs, athread_spawn_cgs_);
IN_FORTRAN(__real_athread_spawn64_arg, athread_spawn64_);
IN_FORTRAN(__real_athread_spawn64_arg, athread_spawn64_arg_);

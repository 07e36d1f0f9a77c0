#include "check/race/race.h"

#include "check/base/gaps.h"

enum {
    SINGLE_ATOMICS = 64,
    ATOMICS_IN_A_RUN = 256,
    LAST_OF_A_RUN = 4,
    SAME_IN_EVERY_RUN = 4096, /* a program is loaded at a multiple of this */
};

struct access_history race_history;
struct group_state *race_groups[CHIP_MOST_GROUPS];

/* Counts over all cores. */
static unsigned spins;
static unsigned flag_stores;

bool race_is_running(void)
{
    for (int number = 0; number < CHIP_MOST_GROUPS && race_groups[number]; number++) {
        if (race_groups[number]->running) {
            return true;
        }
    }
    return false;
}

static __attribute__((noinline)) void record_slowly(struct access_history *history,
                                                    struct thread_clock *clock,
                                                    const struct checked_access *access, unsigned flags)
{
    clock_epoch(clock);
    struct shared_access shared = {access->site,   clock->now, flags, 0, clock->now.vector->serial,
                                   access->content};
    history_record(history, &shared, access->address, access->bytes);
}

void race_record(struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access)
{
    unsigned flags = (access->writes ? ACCESS_WRITES : 0) |
                     (access->flags & SWEMU_ACCESS_VOLATILE ? ACCESS_VOLATILE : 0) |
                     (access->flags & SWEMU_ACCESS_ATOMIC ? ACCESS_ATOMIC : 0);
    if (flags == (ACCESS_WRITES | ACCESS_VOLATILE)) {
        flags |= history->awaited[clock->now.thread] == access->address ? ACCESS_CLAIMS : 0;
        history->awaited[clock->now.thread] = NULL;
        flag_stores++;
    }
    if (!history_record_quickly(history, clock, access->site, flags, (uintptr_t)access->address,
                                access->bytes)) {
        record_slowly(history, clock, access, flags);
    }
    /* This may be a flag. A thread that polls it must acquire the accesses before it, and none after. */
    if (access->writes && flags & (ACCESS_VOLATILE | ACCESS_ATOMIC) &&
        (!history->is_lossy || flags & ACCESS_ATOMIC)) {
        clock->epoch_ended |= !clock->quiet_releases;
        clock->quiet_releases -= clock->quiet_releases > 0;
    }
}

void race_update(struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access)
{
    struct shadow_state *write = history_last_write(history, access->address);
    if (!write->epoch ||
        (write->thread != clock->now.thread && write->flags & (ACCESS_ATOMIC | ACCESS_VOLATILE))) {
        history_follow(history, clock, write);
    }
    race_record(history, clock, access);
}

void race_poll(struct thread_state *thread, const struct checked_access *access)
{
    struct access_history *history = thread->history;
    history_acquire(history, &thread->clock, access->address);
    if (history->awaited[thread->clock.now.thread] == access->address) {
        thread->has_spun = true;
        spins++;
    }
    history->awaited[thread->clock.now.thread] = access->flags & SWEMU_ACCESS_WAIT ? access->address : NULL;
    if (history->stale && !(access->flags & SWEMU_ACCESS_ATOMIC)) {
        history_check_caches(history,
                             &(struct shared_access){.site = access->site, .timestamp = thread->clock.now},
                             history_last_write(history, access->address), access->address);
    }
}

static uint32_t count_at(struct thread_state *thread, site_t site)
{
    return thread->atomics[(uintptr_t)site % SAME_IN_EVERY_RUN % ATOMIC_SITES]++;
}

bool race_is_early(struct thread_state *thread, site_t site)
{
    return count_at(thread, site) < SINGLE_ATOMICS;
}

/* Once all cores queue for a ticket lock they would do so for good, and each handover would cost a round of
 * turns. So a core that has had to wait stays out of the queue until it has emptied. */
static void let_convoy_pass(void)
{
    for (int round = 0; round < 2 * CHIP_CORES; round++) {
        unsigned spins_before = spins;
        unsigned stores_before = flag_stores;
        core_yield();
        if (spins == spins_before || flag_stores == stores_before) {
            return;
        }
    }
}

/* After its first few at a site, a core makes a run of atomic operations in each turn. Other cores can
 * acquire only from the last ones of a run, so the earlier ones, and the store that unlocks after each, share
 * an epoch. */
void race_take_turns(struct thread_state *thread, site_t site)
{
    uint32_t count = count_at(thread, site);
    bool yields = count < SINGLE_ATOMICS || count % ATOMICS_IN_A_RUN == 0 || thread->has_spun;
    thread->clock.quiet_releases =
        !yields && count % ATOMICS_IN_A_RUN < ATOMICS_IN_A_RUN - LAST_OF_A_RUN ? 2 : 0;
    if (thread->clock.quiet_releases) {
        gaps_note(GAP_MANY_ATOMICS);
    }
    if (count >= SINGLE_ATOMICS && thread->has_spun) {
        let_convoy_pass();
    } else if (yields) {
        core_yield();
    }
    thread->has_spun = false;
}

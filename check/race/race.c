#include "check/race/race.h"

enum {
    SINGLE_ATOMICS = 64,
    ATOMICS_IN_A_RUN = 256,
    LAST_OF_A_RUN = 4,
    SAME_IN_EVERY_RUN = 4096, /* a program is loaded at a multiple of this */
};

struct access_history race_history;
struct group_state *race_groups[CHIP_MOST_GROUPS];

bool race_is_running(void)
{
    for (int number = 0; number < CHIP_MOST_GROUPS && race_groups[number]; number++) {
        if (race_groups[number]->running) {
            return true;
        }
    }
    return false;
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
    }
    if (!history_record_quickly(history, clock, access->site, flags, (uintptr_t)access->address,
                                access->bytes)) {
        clock_epoch(clock);
        struct shared_access shared = {access->site,   clock->now, flags, 0, clock->now.vector->serial,
                                       access->content};
        history_record(history, &shared, access->address, access->bytes);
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
    if (!write->epoch || write->flags & (ACCESS_ATOMIC | ACCESS_VOLATILE)) {
        history_follow(history, clock, write);
    }
    race_record(history, clock, access);
}

void race_poll(struct thread_state *thread, const struct checked_access *access)
{
    struct access_history *history = thread->history;
    history_acquire(history, &thread->clock, access->address);
    history->awaited[thread->clock.now.thread] = access->flags & SWEMU_ACCESS_WAIT ? access->address : NULL;
    if (history->stale && !(access->flags & SWEMU_ACCESS_ATOMIC)) {
        history_check_caches(history, &(struct shared_access){.site = access->site, .timestamp = thread->clock.now},
                             history_last_write(history, access->address), access->address);
    }
}

/* After its first few at a site, a core makes a run of atomic operations in each turn. Other cores can acquire
 * only from the last ones of a run, so the earlier ones, and the store that unlocks after each, share an
 * epoch. */
bool race_yields_at(struct thread_state *thread, site_t site)
{
    uint32_t count = thread->atomics[(uintptr_t)site % SAME_IN_EVERY_RUN % ATOMIC_SITES]++;
    bool yields = count < SINGLE_ATOMICS || count % ATOMICS_IN_A_RUN == 0;
    thread->clock.quiet_releases = !yields && count % ATOMICS_IN_A_RUN < ATOMICS_IN_A_RUN - LAST_OF_A_RUN ? 2 : 0;
    return yields;
}

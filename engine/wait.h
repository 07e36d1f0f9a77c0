/* How a core waits, and how the layers above the engine tell it what a core is waiting for. The engine finds
 * deadlocks from these descriptions alone, so a core must never wait in any other way. */
#ifndef SWEMU_ENGINE_WAIT_H
#define SWEMU_ENGINE_WAIT_H

#include "abi/hooks.h"
#include "engine/wait_kind.h"

/* Suspends the core until cores_wake names it. That must happen exactly once, and may come before this call.
 */
void core_block(const struct wait_kind *kind, site_t site, int64_t value);

struct spin {
    struct wait wait;
    int flags;                    /* as for swemu_spin */
    const volatile void *counter; /* the variable in which the loop counts its turns, or NULL */
    size_t counter_bytes;
};

/* One iteration of a spin loop, which has no side effects, on a core or a master. It yields to other cores.
 * `again` promises that the caller has done nothing else since its last iteration. */
void spin_turn(const struct spin *spin, bool again);

/* Says that the caller's spin is over, for a wait whose kind could not tell afterwards. */
void spin_end(void);

/* One iteration of a loop that only polls, but has side effects, such as DMA gets. It does not yield: it only
 * tells the watchdog once the loop has lasted long. `since` is 0 at first, and then what the last call
 * returned. */
int64_t idle_turn(int64_t since, site_t site);

/* Yields in any other loop that may be waiting, on a core or a master. */
void poll_turn(void);

/* On a master. The machine's cores leave a spawn or a barrier together, before their master can react, and
 * programs rely on that. This gives the core a head start: to its next wait, unless that takes long.
 */
void core_catch_up(struct core *core);

/* On a core, for the same reason: yields until each core of its group that a barrier has released is running.
 */
void cores_catch_up(void);

/* loop_effect.c: decides at run time whether a wait loop has side effects, when it calls functions of other
 * files. The compiler leaves a summary of each function in its object file (see abi/hooks.h), and this
 * follows the calls through them. */

/* Quick after the first call for a loop. */
enum swemu_effect effect_of_loop(struct swemu_loop *loop);

#endif

/* Wait points: the loops in which a core or a master waits on memory. */
#include "athread/sw26010/slave.h"
#include "dma/queue.h"
#include "engine/deadlock/loop_effect.h"
#include "engine/wait.h"
#include "ldm/object.h"
#include "ldm/scratchpad.h"
#include "slave/module.h"

/* A core whose waits are all for its own transfers may still be polling another core through them. */
enum {
    REPLIES_PER_TURN = 256
};

static _Thread_local bool last_turn_was_idle;
static _Thread_local unsigned replies;
static _Thread_local int weight_since_poll;

static bool is_reply_word(const struct core *core, const volatile void *word)
{
    struct issue_record *recent = dma_recent(core);
    for (int i = 0; i < DMA_RECENT; i++) {
        if (LOAD_RELAXED(recent[i].reply) == word) {
            return true;
        }
    }
    return false;
}

static enum wait_reach spin_reach(struct core *core, const struct wait *wait)
{
    if (!core || !wait->word || ldm_region_of(core, wait->word) == LDM_NONE) {
        return REACH_ANY_THREAD;
    }
    if (is_reply_word(core, wait->word)) {
        return REACH_CORES;
    }
    return LOAD_RELAXED(ldm_window_is_used) ? REACH_ANY_THREAD : REACH_MASTER;
}

static void spin_describe(struct core *core, const struct wait *wait, char text[FINDING_TEXT_BYTES])
{
    char name[ADDRESS_NAME_BYTES];
    if (!wait->word) {
        snprintf(text, FINDING_TEXT_BYTES, "in a loop that changes nothing");
    } else if (wait->value == SWEMU_ANY_VALUE) {
        snprintf(text, FINDING_TEXT_BYTES, "for %s to change", address_name(core, wait->word, name));
    } else {
        snprintf(text, FINDING_TEXT_BYTES, "for %s to be %lld; it is %d",
                 address_name(core, wait->word, name), (long long)wait->value,
                 __atomic_load_n((const volatile int *)wait->word, __ATOMIC_RELAXED));
    }
}

/* One note for each line that has lately issued transfers, of those that count in `word` if it is given. */
static void note_transfers(struct core *core, const volatile void *word, struct finding *finding)
{
    struct issue_record *recent = dma_recent(core);
    for (int i = 0; i < DMA_RECENT; i++) {
        volatile uint32_t *reply = LOAD_RELAXED(recent[i].reply);
        bool is_wanted = reply && (!word || reply == word);
        for (int earlier = 0; earlier < i; earlier++) {
            is_wanted &= LOAD_RELAXED(recent[earlier].site) != LOAD_RELAXED(recent[i].site) ||
                         LOAD_RELAXED(recent[earlier].reply) != reply;
        }
        if (is_wanted) {
            char name[ADDRESS_NAME_BYTES];
            finding_note(finding, site_place(LOAD_RELAXED(recent[i].site)),
                         "a transfer of %d bytes was issued here, has finished, and added 1 to %s",
                         LOAD_RELAXED(recent[i].bytes), address_name(core, reply, name));
        }
    }
}

static void spin_advise(struct core *core, const struct wait *wait, struct finding *finding)
{
    if (spin_reach(core, wait) == REACH_CORES) {
        note_transfers(core, wait->word, finding);
        finding_help(finding,
                     "no transfer is in flight: zero the reply word before the requests, and wait for "
                     "their number");
    } else if (core && wait->word && ldm_region_of(core, wait->word) != LDM_NONE) {
        note_transfers(core, NULL, finding);
        finding_help(finding, "no transfer is in flight, and no recent one has this reply word");
    } else {
        if (core && !wait->word) {
            note_transfers(core, NULL, finding);
        }
        finding_help(finding, "nothing that is still running can end this loop");
    }
}

static const struct wait_kind spinning = {2, spin_reach, spin_describe, spin_advise, NULL};

/* What every wait point does first. Returns whether a reply came, which may be all that the core waits for.
 */
static inline bool take_reply(const volatile void *word, int64_t wanted, site_t site)
{
    if (UNLIKELY(listener) && listener->wait_point) {
        serial_lock_borrow();
        listener->wait_point(this_core, word, wanted, site);
        serial_lock_return();
    }
    if (!this_core) {
        return false;
    }
    module_flush(site);
    if (!dma_poll(word)) {
        return false;
    }
    last_turn_was_idle = false;
    if (UNLIKELY(dma_queue.is_polling || ++replies % REPLIES_PER_TURN == 0)) {
        dma_queue.is_polling = false;
        poll_turn();
    }
    return true;
}

static inline void spin(const volatile void *word, int64_t wanted, int flags, const volatile void *counter,
                        size_t counter_bytes, site_t site)
{
    if (!take_reply(word, wanted, site)) {
        spin_turn(&(struct spin){{&spinning, site, word, wanted}, flags, counter, counter_bytes},
                  flags & SWEMU_SPIN_AGAIN && last_turn_was_idle);
        last_turn_was_idle = true;
    }
}

void swemu_spin(const volatile void *word, int64_t wanted, int flags)
{
    spin(word, wanted, flags, NULL, 0, CALLER_SITE());
}

static void poll_at(site_t site)
{
    if (!take_reply(NULL, SWEMU_ANY_VALUE, site)) {
        poll_turn();
    }
}

void swemu_poll(void)
{
    poll_at(CALLER_SITE());
}

int64_t swemu_poll_loop(const volatile void *word, int64_t wanted, int flags, const volatile void *counter,
                        struct swemu_loop *loop, int64_t since)
{
    enum swemu_effect effect = effect_of_loop(loop);
    if (effect == SWEMU_LOOKS) {
        spin(word, wanted, flags | (since ? SWEMU_SPIN_AGAIN : 0), counter, (size_t)loop->counter_bytes,
             CALLER_SITE());
        return 1;
    }
    weight_since_poll += loop->weight;
    if (weight_since_poll > SWEMU_POLL_COUNTDOWN) {
        weight_since_poll = 0;
        poll_at(CALLER_SITE());
    }
    return effect == SWEMU_POLLS ? idle_turn(since, CALLER_SITE()) : 1;
}

static inline int wait_for(volatile int *word, int wanted, site_t site)
{
    for (int flags = SWEMU_SPIN_WORD_ONLY | sizeof *word << SWEMU_SPIN_BYTES_SHIFT;
         __atomic_load_n(word, __ATOMIC_ACQUIRE) != wanted; flags |= SWEMU_SPIN_AGAIN) {
        spin(word, wanted, flags, NULL, 0, site);
    }
    RAISE(waited, this_core, word, wanted, site);
    return 0;
}

int slave_athread_wait(volatile void *reply, int count)
{
    return wait_for(reply, count, CALLER_SITE());
}

FORTRAN int slave_athread_wait_(volatile int *reply, const int *count);

int slave_athread_wait_(volatile int *reply, const int *count)
{
    return wait_for(reply, *count, CALLER_SITE());
}

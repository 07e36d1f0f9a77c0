#include "profile/sw26010/mesh.h"

#include "profile/sw26010/replay.h"

enum {
    /* A kernel is judged after a whole call with the first number of puts, or after the second in any case.
     */
    LEAST_PUTS = 1 << 14,
    MOST_PUTS = 1 << 20,
    PUTS_PER_CHANGE = 64,
};

/* The site of the running core's last message, while the group times each at once. */
static _Thread_local site_t last_site;

void mesh_time_begin(struct core *core)
{
    replay_begin_kernel(clock_of(core));
    last_site = NULL;
}

void mesh_note_poll(struct core *core)
{
    if (clock_of(core)->kernel) {
        clock_of(core)->kernel->messages.is_irregular = true;
    }
}

bool mesh_wants_batches(struct core *core)
{
    struct core_clock *clock = clock_of(core);
    const struct message_habits *habits = &clock->kernel->messages;
    if (!replay_is_on(clock) && !habits->is_irregular && clock->group->chooses &&
        habits->puts >= (clock->kernel->totals[TOTAL_CALLS] ? LEAST_PUTS : MOST_PUTS) &&
        habits->changes * PUTS_PER_CHANGE < habits->puts) {
        replay_switch_on(clock->group);
    }
    return replay_is_on(clock);
}

void mesh_time_batch(struct core *core, enum swemu_direction direction)
{
    (void)direction;
    replay_make_room(clock_of(core));
}

void mesh_time_offer(struct core *core, site_t site)
{
    (void)site;
    if (swemu_meter.loads | swemu_meter.stores) {
        clock_of(core)->kernel->messages.changes++;
        clock_charge(clock_of(core));
    }
}

/* Makes the core wait until that time, if it is earlier. Returns the core's time afterwards. */
static inline ticks_t await(struct core_clock *clock, ticks_t until, site_t site)
{
    /* The last message's entry in the log shows which counter goes with its site. */
    clock->kernel->messages.is_irregular |= !replay_skip_next(clock, last_site) && last_site;
    last_site = site;
    ticks_t now = *clock->now + swemu_meter.ticks;
    if (until <= now) {
        return now;
    }
    clock_charge(clock);
    clock_wait(clock, STATE_SYNC, until, site);
    return until;
}

void mesh_time_put(struct core *core, enum swemu_direction direction, uint64_t receivers, site_t site)
{
    struct core_clock *clock = clock_of(core);
    if (replay_is_on(clock)) {
        const struct swemu_out_port *port = &swemu_ports.out[direction];
        replay_add_run(clock, direction, receivers, MAX(port->next - port->unsent, 1));
        return;
    }
    struct timed_queue *queues = queues_of(core->group, direction);
    struct message_habits *habits = &clock->kernel->messages;
    ticks_t room = 0;
    for (uint64_t rest = receivers; rest;) {
        const struct timed_queue *queue = &queues[cores_take(&rest)];
        room = MAX(room, queue_room(queue, QUEUE_SLOTS));
    }
    ticks_t sent = await(clock, room, site);
    const struct chip_costs *costs = this_chip->costs;
    for (uint64_t rest = receivers; rest;) {
        queue_put(&queues[cores_take(&rest)], sent + costs->message_ticks, costs->message_gap_ticks,
                  QUEUE_SLOTS);
    }
    struct timed_queue *first = &queues[__builtin_ctzll(receivers)];
    habits->puts++;
    habits->changes += first->last_sender != core->number;
    first->last_sender = core->number;
    clock_count(clock, COUNT_MESSAGES, site);
    if (clock->group->asleep & receivers) {
        clock_wake_pollers(clock->group, receivers, sent + costs->message_ticks);
    }
}

void mesh_time_get(struct core *core, enum swemu_direction direction, site_t site)
{
    struct core_clock *clock = clock_of(core);
    mesh_time_offer(core, site);
    if (replay_is_on(clock)) {
        replay_make_room(clock);
        return;
    }
    ticks_t *slot = queue_take(&queues_of(core->group, direction)[core->number], QUEUE_SLOTS);
    *slot = await(clock, *slot, site);
}

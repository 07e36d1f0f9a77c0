/* Places steps on a slave's two in-order pipelines. Assembly issues as written. For compiled code we stand in
 * for sw5cc's scheduler: a step may move up into a cycle that earlier ones left free. */
#include "compiler/observe/costs.h"

const struct operation_row operation_rows[OPERATION_COUNT] = {
#define OPERATION(id, ...) [OPERATION_##id] = {__VA_ARGS__},
#include "chip/sw26010_operations.h"
#undef OPERATION
};

static guint8 *pipes_at(GArray *taken, unsigned cycle)
{
    if (cycle >= taken->len) {
        g_array_set_size(taken, cycle + 1);
    }
    return &g_array_index(taken, guint8, cycle);
}

static enum pipe pipes_of(const GArray *steps, unsigned index)
{
    return operation_rows[g_array_index(steps, struct step, index).operation].pipes;
}

/* The pipeline that a step should take if it can have either. */
static enum pipe spare_pipe(const GArray *steps, unsigned index, bool as_written)
{
    enum {
        LOOK_AHEAD = 16
    };
    int balance = 0;
    unsigned end = MIN(steps->len, index + 1 + (as_written ? 1 : LOOK_AHEAD));
    for (unsigned i = index + 1; i < end; i++) {
        balance += (pipes_of(steps, i) == PIPE_0) - (pipes_of(steps, i) == PIPE_1);
    }
    return balance > 0 ? PIPE_1 : PIPE_0;
}

static unsigned take_slot(GArray *taken, unsigned cycle, enum pipe pipes, enum pipe spare)
{
    while (!(pipes & ~*pipes_at(taken, cycle))) {
        cycle++;
    }
    unsigned open = pipes & ~*pipes_at(taken, cycle);
    *pipes_at(taken, cycle) |= open == PIPE_ANY ? spare : open;
    return cycle;
}

/* For each cycle, the slowest step that is under way in it, or else the next to issue. */
static struct step **find_culprits(const struct stretch *stretch)
{
    struct step **culprits = g_new0(struct step *, stretch->cycles + 1);
    for (unsigned i = 0; i < stretch->steps->len; i++) {
        struct step *step = &g_array_index(stretch->steps, struct step, i);
        unsigned latency = operation_rows[step->operation].latency_cycles;
        for (unsigned cycle = step->cycle;
             cycle < MIN(step->cycle + step->stall_cycles + latency, stretch->cycles); cycle++) {
            if (!culprits[cycle] || latency > operation_rows[culprits[cycle]->operation].latency_cycles) {
                culprits[cycle] = step;
            }
        }
    }
    culprits[stretch->cycles] = &g_array_index(stretch->steps, struct step, stretch->steps->len - 1);
    for (unsigned cycle = stretch->cycles; cycle-- > 0;) {
        culprits[cycle] = culprits[cycle] ? culprits[cycle] : culprits[cycle + 1];
    }
    return culprits;
}

/* Each cycle goes to the steps that issue in it, and an idle one to its culprit. */
static void share_time(struct stretch *stretch, GArray *taken)
{
    unsigned ticks = TICKS_PER_CYCLE / stretch->copies;
    for (unsigned i = 0; i < stretch->steps->len; i++) {
        struct step *step = &g_array_index(stretch->steps, struct step, i);
        step->ticks =
            ticks / (*pipes_at(taken, step->cycle) == PIPE_ANY ? 2 : 1) + step->stall_cycles * ticks;
    }
    struct step **culprits = find_culprits(stretch);
    for (unsigned cycle = 0; cycle < stretch->cycles; cycle++) {
        culprits[cycle]->ticks += *pipes_at(taken, cycle) ? 0 : ticks;
    }
    g_free(culprits);
}

void pipeline_place(struct stretch *stretch, unsigned *ready, bool as_written)
{
    g_autoptr(GArray) taken = g_array_new(FALSE, TRUE, 1);
    unsigned floor = 0;
    unsigned latest = 0;
    unsigned latest_ordered = 0;
    stretch->cycles = 0;
    for (unsigned i = 0; i < stretch->steps->len; i++) {
        struct step *step = &g_array_index(stretch->steps, struct step, i);
        const struct operation_row *row = &operation_rows[step->operation];
        unsigned reach = as_written || step->last ? 0 : REORDER_CYCLES;
        unsigned cycle = MAX(floor, latest > reach ? latest - reach : 0);
        for (int input = 0; input < STEP_INPUTS; input++) {
            cycle = MAX(cycle, ready[step->inputs[input]]);
        }
        cycle = MAX(cycle, step->ordered ? latest_ordered : 0);
        cycle = MAX(cycle, row->busy_cycles ? ready[RESULT_DIVIDER] : 0);
        cycle = take_slot(taken, cycle, row->pipes, spare_pipe(stretch->steps, i, as_written));

        step->cycle = cycle;
        latest = MAX(latest, cycle);
        latest_ordered = step->ordered ? cycle : latest_ordered;
        for (unsigned stalled = 1; stalled <= step->stall_cycles; stalled++) {
            *pipes_at(taken, cycle + stalled) = PIPE_ANY;
        }
        if (step->last) {
            floor = cycle + step->stall_cycles + 1;
        }
        if (row->busy_cycles) {
            ready[RESULT_DIVIDER] = cycle + row->busy_cycles;
        }
        if (step->output != RESULT_NONE) {
            ready[step->output] = cycle + step->stall_cycles + row->latency_cycles;
        }
        stretch->cycles = MAX(stretch->cycles, cycle + step->stall_cycles + 1);
    }
    if (stretch->steps->len) {
        stretch->cycles += stretch->loops_back ? LOOP_BRANCH_CYCLES : 0;
        share_time(stretch, taken);
    }
}

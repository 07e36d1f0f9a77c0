/* Places steps on a slave's two in-order pipelines. Assembly issues as written. For compiled code we stand in
 * for sw5cc's scheduler: a step may move up into a cycle that earlier ones left free. */
#include "compiler/observe/costs.h"

const struct operation_row operation_rows[OPERATION_COUNT] = {
#define OPERATION(id, ...) [OPERATION_##id] = {__VA_ARGS__},
#include "profile/operation_table.h"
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

/* Each cycle goes to the steps that issue in it, and an idle one to those that it waits for. */
static void share_time(struct stretch *stretch, GArray *taken)
{
    unsigned ticks = TICKS_PER_CYCLE / stretch->copies;
    unsigned shared = 0;
    struct step *step = NULL;
    for (unsigned i = 0; i < stretch->steps->len; i++) {
        step = &g_array_index(stretch->steps, struct step, i);
        unsigned cycles = 1;
        while (cycles <= step->cycle && !*pipes_at(taken, step->cycle - cycles)) {
            cycles++;
        }
        step->ticks = cycles * ticks / (*pipes_at(taken, step->cycle) == PIPE_ANY ? 2 : 1);
        step->ticks += step->stall_cycles * ticks;
        shared += step->ticks;
    }
    if (step) {
        step->ticks += stretch->cycles * ticks - shared;
    }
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
    if (stretch->loops_back && stretch->steps->len) {
        stretch->cycles += LOOP_BRANCH_CYCLES;
    }
    share_time(stretch, taken);
}

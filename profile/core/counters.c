#include "profile/core/counters.h"

#define OF(count) (UINT64_C(1) << COUNT_##count)

/* The counts whose sum is the event's. */
static const uint64_t sources[EVENT_COUNT] = {
    [EVENT_CYCLES] = OF(COMPUTE) | OF(DMA) | OF(DIRECT) | OF(SYNC),
    [EVENT_WAIT_CYCLES] = OF(SYNC),
    [EVENT_FLOPS] = OF(FLOPS),
    [EVENT_DIRECT_LOADS] = OF(LOADS),
    [EVENT_DIRECT_STORES] = OF(STORES),
    [EVENT_ATOMICS] = OF(ATOMICS),
    [EVENT_BARRIERS] = OF(BARRIERS),
    [EVENT_DMA_GETS] = OF(GETS),
    [EVENT_DMA_PUTS] = OF(PUTS),
    [EVENT_DMA_REQUESTS] = OF(GETS) | OF(PUTS),
    [EVENT_MESSAGES] = OF(MESSAGES) | OF(RMAS),
    [EVENT_CACHE_ACCESSES] = OF(CACHE_HITS) | OF(CACHE_MISSES),
    [EVENT_CACHE_MISSES] = OF(CACHE_MISSES),
    [EVENT_PUTS] = OF(MESSAGES) | OF(RMAS) | OF(PUTS),
};

static bool counts_flops;
static struct core_clock *running;

static uint64_t take_flops(struct kernel_stats *kernel)
{
    uint64_t flops = 0;
    for (const struct function_counters *function = kernel->counters; function;
         function = function->next_of_kernel) {
        for (unsigned i = 0; i < function->costs->row_count; i++) {
            flops += function->runs[function->costs->rows[i].counter] * function->costs->rows[i].flops;
        }
    }
    uint64_t fresh = flops - kernel->flops_taken;
    kernel->flops_taken = flops;
    return fresh;
}

void counters_switch(struct core_clock *next)
{
    if (counts_flops && running && running->kernel) {
        running->counts[COUNT_FLOPS] += take_flops(running->kernel);
    }
    running = next;
}

bool counters_total(struct core *core, enum counted_event event, uint64_t *total)
{
    struct core_clock *clock = clock_of(core);
    if (event == EVENT_FLOPS && !counts_flops) {
        counts_flops = true;
        for (struct kernel_stats *kernel = process_stats.kernels; kernel; kernel = kernel->next) {
            take_flops(kernel);
        }
    }
    if (core == this_core) {
        clock_charge(clock);
        counters_switch(clock);
    }
    if (clock->cached_accesses) {
        clock->counts[COUNT_CACHE_HITS] = *clock->cached_accesses - clock->counts[COUNT_CACHE_MISSES];
    }
    *total = 0;
    for (int count = 0; count < COUNT_KINDS; count++) {
        if (sources[event] >> count & 1) {
            *total += clock->counts[count] + (count < STATE_COUNT ? clock->spent[count] : 0);
        }
    }
    *total /= event == EVENT_CYCLES || event == EVENT_WAIT_CYCLES ? TICKS_PER_CYCLE : 1;
    return sources[event] != 0;
}

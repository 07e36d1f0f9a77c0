#include "cli/report/profile/advice.h"

#include "cli/report/profile/figures.h"
#include "cli/report/profile/text.h"

#include <math.h>

#define LEAST_SHARE 0.03 /* of the kernel's time, for a saving to be worth a mention */
#define LEAST_IMBALANCE 1.1

enum {
    GOOD_BLOCK_BYTES = 1024,
    MOST_ADVICE = 3,
};

struct analysis {
    const struct chip_costs *costs;
    const struct kernel_summary *kernel;
    struct figures figures;
    double running;      /* the time without spawn and join */
    double above_memory; /* the part of it in which the memory controller is idle */
    double above_work;   /* the part in which the busiest core does no work */
    double direct_share; /* of all direct accesses' time, the part that falls on the core with most */
};

/* The source lines to which one rule applies, and what fixing them all would save. */
struct costly_lines {
    const struct line_summary *worst;
    unsigned count;
    double saving;
    uint64_t of[COUNT_KINDS];
};

typedef double line_saving(const struct analysis *analysis, const uint64_t *of);

static struct costly_lines find_costly_lines(const struct analysis *analysis, line_saving *saving_of)
{
    struct costly_lines costly = {0};
    double most = 0;
    for (unsigned i = 0; i < analysis->kernel->lines->len; i++) {
        const struct line_summary *line = analysis->kernel->lines->pdata[i];
        double saving = saving_of(analysis, line->of);
        if (saving < analysis->figures.time * LEAST_SHARE / 30) {
            continue;
        }
        if (saving > most) {
            most = saving;
            costly.worst = line;
        }
        costly.count++;
        costly.saving += saving;
        for (int kind = 0; kind < COUNT_KINDS; kind++) {
            costly.of[kind] += line->of[kind];
        }
    }
    return costly;
}

static struct advice advice_for(const struct costly_lines *costly, const char *problem, const char *remedy,
                                double limit)
{
    if (!costly->worst) {
        return (struct advice){0};
    }
    if (costly->count > 1) {
        problem = text_format("%s, here and on %s", problem, text_amount(costly->count - 1, "other line"));
    }
    return (struct advice){NULL, costly->worst->at, problem, remedy, MIN(costly->saving, limit)};
}

static uint64_t transfers(const uint64_t *of)
{
    return of[COUNT_GETS] + of[COUNT_PUTS];
}

static uint64_t transfer_bytes(const uint64_t *of)
{
    return of[COUNT_GET_BYTES] + of[COUNT_PUT_BYTES];
}

static uint64_t block_bytes(const uint64_t *of)
{
    return transfer_bytes(of) / MAX(of[COUNT_BLOCKS], 1);
}

/* Time at the controller matters as far as the controller is what the cores wait for. */
static double controller_saving(const struct analysis *analysis, double ticks)
{
    return ticks * MIN(1, (double)analysis->kernel->counts[COUNT_CONTROLLER] / MAX(analysis->running, 1));
}

static double direct_saving(const struct analysis *analysis, const uint64_t *of)
{
    double by_dma = (double)of[COUNT_DIRECT_BYTES] * (double)analysis->costs->line_write_ticks /
                    (double)analysis->costs->line_bytes;
    return (double)of[COUNT_DIRECT] * analysis->direct_share - by_dma;
}

static struct advice on_direct_access(const struct analysis *analysis)
{
    if (analysis->kernel->chip->features & CHIP_HAS_DATA_CACHE) {
        return (struct advice){0};
    }
    struct costly_lines costly = find_costly_lines(analysis, direct_saving);
    const char *problem = text_format("%s and %s go straight to main memory (gld/gst)",
                                      text_amount(costly.of[COUNT_LOADS], "load"),
                                      text_amount(costly.of[COUNT_STORES], "store"));
    return advice_for(
        &costly, problem,
        "move the data through LDM with athread_get and athread_put, and copy globals into locals",
        analysis->above_memory);
}

static double small_saving(const struct analysis *analysis, const uint64_t *of)
{
    uint64_t once_a_core = analysis->kernel->totals[TOTAL_CORE_CALLS];
    if (block_bytes(of) >= GOOD_BLOCK_BYTES || of[COUNT_BLOCKS] <= once_a_core) {
        return 0;
    }
    double surplus = (double)transfers(of) - (double)transfer_bytes(of) / (4 * GOOD_BLOCK_BYTES);
    ticks_t round_trip = analysis->costs->load_latency_ticks + TICKS(analysis->costs->transfer_call_cycles);
    double latency = surplus * (double)round_trip / analysis->figures.cores;
    double waste = controller_saving(analysis, (double)of[COUNT_CONTROLLER] - (double)of[COUNT_BULK]);
    return MAX(MIN(latency, analysis->figures.parts[STATE_DMA]), waste);
}

static struct advice on_small_transfers(const struct analysis *analysis)
{
    struct costly_lines costly = find_costly_lines(analysis, small_saving);
    bool strided = costly.of[COUNT_BLOCKS] > transfers(costly.of);
    const char *problem =
        text_format("%s move %s of only %s", text_amount(transfers(costly.of), "transfer"),
                    strided ? "blocks" : "an average", text_amount(block_bytes(costly.of), "byte"));
    const char *remedy = strided ? "make the tiles wider, so that each block holds 1 KB or more"
                                 : "move 1 KB or more at a time; one strided transfer can fetch many rows";
    return advice_for(&costly, problem, remedy, analysis->above_work);
}

static double unaligned_saving(const struct analysis *analysis, const uint64_t *of)
{
    if (block_bytes(of) < analysis->costs->line_bytes) {
        return 0;
    }
    return controller_saving(analysis, (double)(of[COUNT_CONTROLLER] - of[COUNT_ALIGNED]));
}

static struct advice on_alignment(const struct analysis *analysis)
{
    struct costly_lines costly = find_costly_lines(analysis, unaligned_saving);
    const char *problem =
        text_format("%s begin inside a %zu-byte line of main memory",
                    text_amount(transfers(costly.of), "transfer"), analysis->costs->line_bytes);
    return advice_for(
        &costly, problem,
        text_format("align the arrays and their rows to %zu bytes", analysis->costs->line_bytes),
        analysis->above_work);
}

static double dma_wait(const struct analysis *analysis, const uint64_t *of)
{
    return (double)of[COUNT_DMA] / analysis->figures.cores;
}

static struct advice on_overlap(const struct analysis *analysis)
{
    struct costly_lines costly = find_costly_lines(analysis, dma_wait);
    double limit = MIN(analysis->above_memory, analysis->figures.parts[STATE_COMPUTE]);
    return advice_for(&costly, "the cores wait for transfers while the memory has time to spare",
                      "use two buffers: start the next transfer, and compute on the last one meanwhile",
                      MIN(limit, analysis->above_work));
}

static double scalar_saving(const struct analysis *analysis, const uint64_t *of)
{
    if (!of[COUNT_SCALAR_FLOPS] || 2 * of[COUNT_SCALAR_FLOPS] < of[COUNT_FLOPS]) {
        return 0;
    }
    unsigned lanes = analysis->costs->operations[OPERATION_VECTOR].flops;
    return (double)of[COUNT_COMPUTE] / analysis->figures.cores * (lanes - 1) / lanes;
}

static struct advice on_scalar_code(const struct analysis *analysis)
{
    struct costly_lines costly = find_costly_lines(analysis, scalar_saving);
    const char *problem = text_format("%s run one at a time",
                                      text_amount(costly.of[COUNT_SCALAR_FLOPS], "floating-point operation"));
    return advice_for(&costly, problem, "use doublev4 or floatv4 of simd.h, which do four at once",
                      analysis->above_memory);
}

/* The time for which a line of vector code leaves the floating-point pipeline empty. */
static double stall_saving(const struct analysis *analysis, const uint64_t *of)
{
    if (of[COUNT_FLOPS] <= 2 * of[COUNT_SCALAR_FLOPS]) {
        return 0;
    }
    double busy =
        (double)of[COUNT_FLOPS] / analysis->costs->operations[OPERATION_VECTOR].flops * TICKS_PER_CYCLE;
    return ((double)of[COUNT_COMPUTE] - 2 * busy) / analysis->figures.cores;
}

static struct advice on_stalls(const struct analysis *analysis)
{
    struct costly_lines costly = find_costly_lines(analysis, stall_saving);
    return advice_for(&costly, "vector operations mostly wait for their operands",
                      "give the loop more independent work, such as several sums kept in registers",
                      analysis->above_memory);
}

static double work(const struct analysis *analysis, const uint64_t *of)
{
    return (double)(of[COUNT_COMPUTE] + of[COUNT_DIRECT]) / analysis->figures.cores *
           analysis->figures.imbalance;
}

static struct advice on_imbalance(const struct analysis *analysis)
{
    const uint64_t *totals = analysis->kernel->totals;
    const struct line_summary *hottest = find_costly_lines(analysis, work).worst;
    if (analysis->figures.imbalance < LEAST_IMBALANCE || !hottest) {
        return (struct advice){0};
    }
    return (struct advice){
        .at = hottest->at,
        .problem = text_format("the busiest core works %.1f times as long as the average",
                               analysis->figures.imbalance),
        .remedy = "deal the work out more evenly, or let each core take its next piece from a shared counter",
        .saving = MIN((double)(totals[TOTAL_BUSIEST] - totals[TOTAL_MEAN_WORK]), analysis->above_memory),
    };
}

static double sync_wait(const struct analysis *analysis, const uint64_t *of)
{
    return (double)of[COUNT_SYNC] / analysis->figures.cores;
}

static struct advice on_synchronisation(const struct analysis *analysis)
{
    struct costly_lines costly = find_costly_lines(analysis, sync_wait);
    const uint64_t *of = costly.worst ? costly.worst->of : costly.of;
    const char *what = of[COUNT_BARRIERS]  ? "at barriers"
                       : of[COUNT_ATOMICS] ? "for atomic operations"
                                           : "for one another";
    return advice_for(&costly, text_format("the cores wait %s", what),
                      "synchronise less often, with more work, evenly shared, in between",
                      MIN(analysis->above_memory, analysis->above_work));
}

static struct advice on_spawns(const struct analysis *analysis)
{
    uint64_t calls = analysis->kernel->totals[TOTAL_CALLS];
    double share = (double)analysis->kernel->ranks->len / (double)calls; /* one spawn on each rank stays */
    return (struct advice){
        .at = analysis->kernel->spawn,
        .problem = text_format("each of %s runs for only %s", text_amount(calls, "spawn"),
                               text_time(analysis->kernel->chip, analysis->running / (double)calls)),
        .remedy = "give each spawn more work, or keep the cores resident with athread_spawn64",
        .saving = analysis->figures.parts[PART_LAUNCH] * (1 - share),
    };
}

static const struct {
    const char *kind;
    struct advice (*consider)(const struct analysis *analysis);
} rules[] = {
    {"direct-access", on_direct_access},
    {"small-transfers", on_small_transfers},
    {"alignment", on_alignment},
    {"overlap", on_overlap},
    {"scalar", on_scalar_code},
    {"stalls", on_stalls},
    {"imbalance", on_imbalance},
    {"synchronisation", on_synchronisation},
    {"spawns", on_spawns},
};

static int compare_savings(gconstpointer a, gconstpointer b)
{
    double excess = ((const struct advice *)a)->saving - ((const struct advice *)b)->saving;
    return (excess < 0) - (excess > 0);
}

GArray *advise(const struct kernel_summary *kernel)
{
    struct analysis analysis = {
        .costs = kernel->chip->costs, .kernel = kernel, .figures = figures_of(kernel)};
    analysis.running = analysis.figures.time - analysis.figures.parts[PART_LAUNCH];
    analysis.above_memory = fdim(analysis.running, (double)kernel->counts[COUNT_CONTROLLER]);
    analysis.above_work = fdim(analysis.running, (double)kernel->totals[TOTAL_BUSIEST]);
    for (int core = 0; core < CHIP_CORES; core++) {
        double share =
            (double)kernel->spent[core][STATE_DIRECT] / (double)MAX(kernel->counts[COUNT_DIRECT], 1);
        analysis.direct_share = MAX(analysis.direct_share, share);
    }
    GArray *advice = g_array_new(FALSE, FALSE, sizeof(struct advice));
    for (size_t rule = 0; rule < G_N_ELEMENTS(rules); rule++) {
        struct advice next = rules[rule].consider(&analysis);
        next.kind = rules[rule].kind;
        if (next.problem && next.saving >= analysis.figures.time * LEAST_SHARE) {
            g_array_append_val(advice, next);
        }
    }
    g_array_sort(advice, compare_savings);
    return g_array_set_size(advice, MIN(advice->len, MOST_ADVICE));
}

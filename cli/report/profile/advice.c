#include "cli/report/profile/advice.h"

#include "cli/report/profile/figures.h"
#include "cli/report/profile/text.h"

#include <math.h>

#define LEAST_SHARE 0.03 /* of the kernel's time, for a saving to be worth a mention */
#define LEAST_IMBALANCE 1.1

enum {
    GOOD_BLOCK_BYTES = 1024,
    VECTOR_LANES = 4,
};

struct subject {
    const struct kernel_summary *kernel;
    struct figures figures;
    double running;      /* the time without spawn and join */
    double above_memory; /* the part of it that the transfers do not need */
    double above_work;   /* the part that the busiest core does not */
    double direct_share; /* of all direct accesses' time, the part that falls on the core with most */
};

/* The lines that have some fault, and what mending each would save. */
struct culprits {
    const struct line_summary *worst;
    unsigned count;
    double saving;
    uint64_t of[COUNT_KINDS];
};

typedef double line_saving(const struct subject *subject, const uint64_t *of);

static struct culprits find_culprits(const struct subject *subject, line_saving *saving_of)
{
    struct culprits culprits = {0};
    double most = 0;
    for (unsigned i = 0; i < subject->kernel->lines->len; i++) {
        const struct line_summary *line = subject->kernel->lines->pdata[i];
        double saving = saving_of(subject, line->of);
        if (saving < subject->figures.time * LEAST_SHARE / 30) {
            continue;
        }
        if (saving > most) {
            most = saving;
            culprits.worst = line;
        }
        culprits.count++;
        culprits.saving += saving;
        for (int kind = 0; kind < COUNT_KINDS; kind++) {
            culprits.of[kind] += line->of[kind];
        }
    }
    return culprits;
}

static struct advice blame(const struct culprits *culprits, const char *problem, const char *remedy,
                           double limit)
{
    if (!culprits->worst) {
        return (struct advice){0};
    }
    if (culprits->count > 1) {
        problem = text_format("%s, here and on %s", problem, text_amount(culprits->count - 1, "other line"));
    }
    return (struct advice){NULL, culprits->worst->at, problem, remedy, MIN(culprits->saving, limit)};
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
static double controller_saving(const struct subject *subject, double ticks)
{
    return ticks * MIN(1, (double)subject->kernel->counts[COUNT_CONTROLLER] / MAX(subject->running, 1));
}

static double direct_saving(const struct subject *subject, const uint64_t *of)
{
    double by_dma = (double)of[COUNT_DIRECT_BYTES] * TICKS(LINE_WRITE_CYCLES) / LINE_BYTES;
    return (double)of[COUNT_DIRECT] * subject->direct_share - by_dma;
}

static struct advice on_direct_access(const struct subject *subject)
{
    struct culprits culprits = find_culprits(subject, direct_saving);
    const char *problem = text_format("%s and %s go straight to main memory (gld/gst)",
                                      text_amount(culprits.of[COUNT_LOADS], "load"),
                                      text_amount(culprits.of[COUNT_STORES], "store"));
    return blame(&culprits, problem,
                 "move the data through LDM with athread_get and athread_put, and copy globals into locals",
                 subject->above_memory);
}

static double small_saving(const struct subject *subject, const uint64_t *of)
{
    uint64_t once_a_core = subject->kernel->totals[TOTAL_CORE_CALLS];
    if (block_bytes(of) >= GOOD_BLOCK_BYTES || of[COUNT_BLOCKS] <= once_a_core) {
        return 0;
    }
    double surplus = (double)transfers(of) - (double)transfer_bytes(of) / (4 * GOOD_BLOCK_BYTES);
    double latency = surplus * TICKS(MEMORY_LATENCY_CYCLES + ATHREAD_CALL_CYCLES) / subject->figures.cores;
    double waste = controller_saving(subject, (double)of[COUNT_CONTROLLER] - (double)of[COUNT_BULK]);
    return MAX(MIN(latency, subject->figures.parts[STATE_DMA]), waste);
}

static struct advice on_small_transfers(const struct subject *subject)
{
    struct culprits culprits = find_culprits(subject, small_saving);
    bool strided = culprits.of[COUNT_BLOCKS] > transfers(culprits.of);
    const char *problem =
        text_format("%s move %s of only %s", text_amount(transfers(culprits.of), "transfer"),
                    strided ? "blocks" : "an average", text_amount(block_bytes(culprits.of), "byte"));
    const char *remedy = strided ? "make the tiles wider, so that each block holds 1 KB or more"
                                 : "move 1 KB or more at a time; one strided transfer can fetch many rows";
    return blame(&culprits, problem, remedy, subject->above_work);
}

static double unaligned_saving(const struct subject *subject, const uint64_t *of)
{
    if (block_bytes(of) < LINE_BYTES) {
        return 0;
    }
    return controller_saving(subject, (double)(of[COUNT_CONTROLLER] - of[COUNT_ALIGNED]));
}

static struct advice on_alignment(const struct subject *subject)
{
    struct culprits culprits = find_culprits(subject, unaligned_saving);
    const char *problem = text_format("%s begin inside a %d-byte line of main memory",
                                      text_amount(transfers(culprits.of), "transfer"), LINE_BYTES);
    return blame(&culprits, problem, text_format("align the arrays and their rows to %d bytes", LINE_BYTES),
                 subject->above_work);
}

static double dma_wait(const struct subject *subject, const uint64_t *of)
{
    return (double)of[COUNT_DMA] / subject->figures.cores;
}

static struct advice on_overlap(const struct subject *subject)
{
    struct culprits culprits = find_culprits(subject, dma_wait);
    double limit = MIN(subject->above_memory, subject->figures.parts[STATE_COMPUTE]);
    return blame(&culprits, "the cores wait for transfers while the memory has time to spare",
                 "use two buffers: start the next transfer, and compute on the last one meanwhile",
                 MIN(limit, subject->above_work));
}

static double scalar_saving(const struct subject *subject, const uint64_t *of)
{
    if (!of[COUNT_SCALAR_FLOPS] || 2 * of[COUNT_SCALAR_FLOPS] < of[COUNT_FLOPS]) {
        return 0;
    }
    return (double)of[COUNT_COMPUTE] / subject->figures.cores * (VECTOR_LANES - 1) / VECTOR_LANES;
}

static struct advice on_scalar_code(const struct subject *subject)
{
    struct culprits culprits = find_culprits(subject, scalar_saving);
    const char *problem = text_format(
        "%s run one at a time", text_amount(culprits.of[COUNT_SCALAR_FLOPS], "floating-point operation"));
    return blame(&culprits, problem, "use doublev4 or floatv4 of simd.h, which do four at once",
                 subject->above_memory);
}

/* The time for which a line of vector code leaves the floating-point pipeline empty. */
static double stall_saving(const struct subject *subject, const uint64_t *of)
{
    if (of[COUNT_FLOPS] <= 2 * of[COUNT_SCALAR_FLOPS]) {
        return 0;
    }
    double busy = (double)of[COUNT_FLOPS] / VECTOR_LANES * TICKS_PER_CYCLE;
    return ((double)of[COUNT_COMPUTE] - 2 * busy) / subject->figures.cores;
}

static struct advice on_stalls(const struct subject *subject)
{
    struct culprits culprits = find_culprits(subject, stall_saving);
    return blame(&culprits, "vector operations mostly wait for their operands",
                 "give the loop more independent work, such as several sums kept in registers",
                 subject->above_memory);
}

static double work(const struct subject *subject, const uint64_t *of)
{
    return (double)(of[COUNT_COMPUTE] + of[COUNT_DIRECT]) / subject->figures.cores *
           subject->figures.imbalance;
}

static struct advice on_imbalance(const struct subject *subject)
{
    const uint64_t *totals = subject->kernel->totals;
    const struct line_summary *hottest = find_culprits(subject, work).worst;
    if (subject->figures.imbalance < LEAST_IMBALANCE || !hottest) {
        return (struct advice){0};
    }
    return (struct advice){
        .at = hottest->at,
        .problem = text_format("the busiest core works %.1f times as long as the average",
                               subject->figures.imbalance),
        .remedy = "deal the work out more evenly, or let each core take its next piece from a shared counter",
        .saving = MIN((double)(totals[TOTAL_BUSIEST] - totals[TOTAL_MEAN_WORK]), subject->above_memory),
    };
}

static double sync_wait(const struct subject *subject, const uint64_t *of)
{
    return (double)of[COUNT_SYNC] / subject->figures.cores;
}

static struct advice on_synchronisation(const struct subject *subject)
{
    struct culprits culprits = find_culprits(subject, sync_wait);
    const uint64_t *of = culprits.worst ? culprits.worst->of : culprits.of;
    const char *what = of[COUNT_BARRIERS]  ? "at barriers"
                       : of[COUNT_ATOMICS] ? "for atomic operations"
                                           : "for one another";
    return blame(&culprits, text_format("the cores wait %s", what),
                 "synchronise less often, with more work, evenly shared, in between",
                 MIN(subject->above_memory, subject->above_work));
}

static struct advice on_spawns(const struct subject *subject)
{
    uint64_t calls = subject->kernel->totals[TOTAL_CALLS];
    double share = (double)subject->kernel->ranks->len / (double)calls; /* one spawn on each rank stays */
    return (struct advice){
        .at = subject->kernel->spawn,
        .problem = text_format("each of %s runs for only %s", text_amount(calls, "spawn"),
                               text_time(subject->running / (double)calls)),
        .remedy = "give each spawn more work, or keep the cores resident with athread_spawn64",
        .saving = subject->figures.parts[PART_LAUNCH] * (1 - share),
    };
}

static const struct {
    const char *kind;
    struct advice (*consider)(const struct subject *subject);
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

int advise(const struct kernel_summary *kernel, struct advice advice[MOST_ADVICE])
{
    struct subject subject = {.kernel = kernel, .figures = figures_of(kernel)};
    subject.running = subject.figures.time - subject.figures.parts[PART_LAUNCH];
    subject.above_memory = fdim(subject.running, (double)kernel->counts[COUNT_CONTROLLER]);
    subject.above_work = fdim(subject.running, (double)kernel->totals[TOTAL_BUSIEST]);
    for (int core = 0; core < CHIP_CORES; core++) {
        double share =
            (double)kernel->spent[core][STATE_DIRECT] / (double)MAX(kernel->counts[COUNT_DIRECT], 1);
        subject.direct_share = MAX(subject.direct_share, share);
    }
    int count = 0;
    for (size_t rule = 0; rule < G_N_ELEMENTS(rules); rule++) {
        struct advice next = rules[rule].consider(&subject);
        next.kind = rules[rule].kind;
        if (!next.problem || next.saving < subject.figures.time * LEAST_SHARE) {
            continue;
        }
        for (int i = 0; i < count; i++) {
            if (next.saving > advice[i].saving) {
                struct advice lesser = advice[i];
                advice[i] = next;
                next = lesser;
            }
        }
        if (count < MOST_ADVICE) {
            advice[count++] = next;
        }
    }
    return count;
}

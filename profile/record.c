/* Writes the ledger as the record of abi/profile_record.h. It leaves the merging of equal lines to its
 * reader. */
#include "abi/options.h"
#include "profile/core/stats.h"
#include "profile/memory/controller.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Every list ends with a null, which saves telling the first item from the others. */
#define END_OF_LIST "null]"

static void put_text(FILE *out, const char *text)
{
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)(text ? text : ""); *at; at++) {
        bool plain = *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\';
        fprintf(out, plain ? "%c" : "\\u%04x", *at);
    }
    fputc('"', out);
}

static void put_numbers(FILE *out, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%c%" PRIu64, i ? ',' : '[', numbers[i]);
    }
    fputc(']', out);
}

static void put_place(FILE *out, const char *file, unsigned line)
{
    fputs("\"file\":", out);
    put_text(out, file);
    fprintf(out, ",\"line\":%u", line);
}

static void put_line(FILE *out, const char *file, unsigned line, const uint64_t counts[COUNT_KINDS])
{
    fputc('{', out);
    put_place(out, file, line);
    fputs(",\"counts\":", out);
    put_numbers(out, counts, COUNT_KINDS);
    fputs("},\n", out);
}

static ticks_t total_latency(const struct kernel_stats *kernel)
{
    ticks_t latency = 0;
    for (const struct function_counters *function = kernel->counters; function;
         function = function->next_of_kernel) {
        for (unsigned i = 0; i < function->costs->row_count; i++) {
            const struct swemu_cost *row = &function->costs->rows[i];
            latency += function->runs[row->counter] * memory_latency(row->loads, row->stores);
        }
    }
    return latency;
}

static void put_counters(FILE *out, const struct kernel_stats *kernel)
{
    /* The lines share the stalls at the controller in proportion to their latencies. */
    ticks_t latency = total_latency(kernel);
    double stretch = latency ? (double)kernel->metered_direct / (double)latency : 0;
    for (const struct function_counters *function = kernel->counters; function;
         function = function->next_of_kernel) {
        for (unsigned i = 0; i < function->costs->row_count; i++) {
            const struct swemu_cost *row = &function->costs->rows[i];
            uint64_t runs = function->runs[row->counter];
            uint64_t counts[COUNT_KINDS] = {
                [COUNT_COMPUTE] = runs * row->ticks,
                [COUNT_DIRECT] =
                    (ticks_t)((double)(runs * memory_latency(row->loads, row->stores)) * stretch),
                [COUNT_FLOPS] = runs * row->flops,
                [COUNT_SCALAR_FLOPS] = runs * row->scalar_flops,
                [COUNT_LOADS] = runs * row->loads,
                [COUNT_STORES] = runs * row->stores,
                [COUNT_DIRECT_BYTES] = runs * row->bytes,
            };
            if (runs) {
                put_line(out, row->file, row->line, counts);
            }
        }
    }
}

/* A timeline names a site by its position here, counting from 1. */
static void put_sites(FILE *out, const struct kernel_stats *kernel)
{
    for (size_t i = 0; i < kernel->site_capacity; i++) {
        if (kernel->sites[i].site) {
            struct place place = site_place(kernel->sites[i].site);
            put_line(out, place.file, place.line, kernel->sites[i].of);
        }
    }
}

static uint64_t site_number(const struct kernel_stats *kernel, site_t site)
{
    uint64_t number = 0;
    for (size_t i = 0; site && i < kernel->site_capacity; i++) {
        number += kernel->sites[i].site != NULL;
        if (kernel->sites[i].site == site) {
            return number;
        }
    }
    return 0;
}

static void put_objects(FILE *out, const struct kernel_stats *kernel)
{
    const struct ldm_usage *peak = &kernel->peak;
    fprintf(out, "\"ldm_bytes\":%zu,\"objects\":[",
            peak->static_bytes + peak->heap_bytes + peak->stack_bytes);
    for (size_t i = 0; i < kernel->peak_objects.count; i++) {
        const struct ldm_object *object = &kernel->peak_objects.items[i];
        const struct swemu_variable *variable = object->variable;
        struct place place = variable ? (struct place){.file = variable->file, .line = variable->line}
                                      : site_place(object->site);
        const char *region = object->region == LDM_STATIC ? "static"
                             : object->region == LDM_HEAP ? "heap"
                                                          : "stack";
        fprintf(out, "{\"bytes\":%zu,\"region\":\"%s\",\"name\":", object->bytes, region);
        put_text(out, variable ? variable->name : "ldm_malloc");
        fputs(",\"overlay\":", out);
        put_text(out, variable ? variable->overlay : NULL);
        fputc(',', out);
        put_place(out, place.file, place.line);
        fputs("},\n", out);
    }
    fputs(END_OF_LIST, out);
}

/* A span is the time in each state, and a site. A transfer is its issue, its end, bytes, is-a-put, and a
 * site. */
static void put_track(FILE *out, const struct kernel_stats *kernel, int number)
{
    const struct timeline *timeline = kernel->slowest;
    const struct track *track = &timeline->tracks[number];
    fprintf(out, "{\"core\":%d,\"coarse\":%s,\"transfer_count\":%" PRIu64 ",\"spans\":[", number,
            track->coarse_ticks ? "true" : "false", track->transfer_count);
    for (unsigned i = 0; i < track->span_count; i++) {
        uint64_t fields[STATE_COUNT + 1] = {[STATE_COUNT] = site_number(kernel, track->spans[i].site)};
        memcpy(fields, track->spans[i].spent, sizeof track->spans[i].spent);
        put_numbers(out, fields, STATE_COUNT + 1);
        fputc(',', out);
    }
    fputs(END_OF_LIST ",\"transfers\":[", out);
    for (unsigned i = 0; i < track->transfer_count && i < LISTED_TRANSFERS; i++) {
        const struct track_transfer *transfer = &track->transfers[i];
        uint64_t fields[] = {transfer->issued - timeline->start, transfer->done - timeline->start,
                             transfer->bytes, transfer->writes, site_number(kernel, transfer->site)};
        put_numbers(out, fields, sizeof fields / sizeof *fields);
        fputc(',', out);
    }
    fputs(END_OF_LIST "},\n", out);
}

static void put_timeline(FILE *out, const struct kernel_stats *kernel)
{
    const struct timeline *timeline = kernel->slowest;
    fprintf(out, ",\"timeline\":{\"group\":%d,\"call\":%" PRIu64 ",\"start\":%" PRIu64 ",\"length\":%" PRIu64,
            timeline->group, timeline->call, timeline->start, timeline->length);
    fputs(",\"tracks\":[", out);
    for (uint64_t cores = timeline->cores; cores;) {
        put_track(out, kernel, cores_take(&cores));
    }
    fputs(END_OF_LIST "}", out);
}

static void put_name(FILE *out, const struct kernel_stats *kernel)
{
    struct symbol symbol;
    put_text(out, symbol_at(kernel->function, &symbol) ? without_prefix(symbol.name) : "(unnamed)");
}

static void put_kernel(FILE *out, const struct kernel_stats *kernel)
{
    fputs("{\"name\":", out);
    put_name(out, kernel);
    fputs(",\"spawn\":{", out);
    struct place spawn = site_place(kernel->spawn_site);
    put_place(out, spawn.file, spawn.line);
    fprintf(out, "},\"uncosted\":%s,\"shortest\":%" PRIu64 ",\"longest\":%" PRIu64 ",\"totals\":",
            kernel->uncosted || !kernel->counters ? "true" : "false", kernel->shortest, kernel->longest);
    put_numbers(out, kernel->totals, TOTAL_KINDS);
    fputs(",\"cores\":[", out);
    for (int number = 0; number < CHIP_CORES; number++) {
        put_numbers(out, kernel->spent[number], STATE_COUNT);
        fputc(',', out);
    }
    fputs(END_OF_LIST ",\"lines\":[", out);
    put_sites(out, kernel);
    put_counters(out, kernel);
    fputs(END_OF_LIST ",", out);
    put_objects(out, kernel);
    if (kernel->slowest) {
        put_timeline(out, kernel);
    }
    /* A call is its group, its start and its length. */
    fputs(",\"calls\":[", out);
    for (const struct listed_call *call = process_stats.calls;
         call < process_stats.calls + process_stats.call_count; call++) {
        if (call->kernel == kernel) {
            put_numbers(out, (uint64_t[]){call->group, call->start, call->length}, 3);
            fputc(',', out);
        }
    }
    fputs(END_OF_LIST "},\n", out);
}

static bool write_record(int descriptor)
{
    FILE *out = fdopen(descriptor, "w");
    if (!out) {
        return false;
    }
    fprintf(out, "{\"version\":%d,\"model\":%d,\"chip\":\"%s\",\"rank\":%d,\"program\":", RECORD_VERSION,
            MODEL_REVISION, this_chip->name, process_rank());
    put_text(out, program_invocation_short_name);
    fputs(",\"kernels\":[", out);
    for (const struct kernel_stats *kernel = process_stats.kernels; kernel; kernel = kernel->next) {
        put_kernel(out, kernel);
    }
    fputs(END_OF_LIST "}\n", out);
    bool failed = ferror(out);
    return fclose(out) == 0 && !failed;
}

void record_profile(void)
{
    const char *folder = option_text(OPTION_RESULTS);
    if (!folder || !process_stats.kernels) {
        return;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%07d-%010d-XXXXXX" RECORD_SUFFIX, folder, process_rank(), (int)getpid());
    int descriptor = mkostemps(path, strlen(RECORD_SUFFIX), O_CLOEXEC);
    if (descriptor < 0 || !write_record(descriptor)) {
        fprintf(stderr, "swemu: error: cannot write the profile of rank %d in %s: %s\n", process_rank(),
                folder, strerror(errno));
    }
}

#include "cli/report/profile/baseline.h"

#include "cli/report/profile/figures.h"
#include "cli/report/profile/formats.h"
#include "cli/report/profile/text.h"
#include "text/file.h"

#include <errno.h>
#include <string.h>

#define BASELINE_FORMAT "swemu-baseline"

enum {
    BASELINE_VERSION = 1
};

struct saved_kernel {
    const char *program;
    const char *name;
    json_int_t calls;
    json_int_t cycles;
};

static int compare_names(gconstpointer a, gconstpointer b)
{
    const struct kernel_summary *left = *(struct kernel_summary *const *)a;
    const struct kernel_summary *right = *(struct kernel_summary *const *)b;
    int order = strcmp(left->program, right->program);
    return order ? order : strcmp(left->name, right->name);
}

static json_int_t cycles_of(const struct kernel_summary *kernel)
{
    return ticks_to_cycles((double)kernel->totals[TOTAL_TIME]);
}

char *baseline_text(const struct summary *summary)
{
    /* In the order of their names, so that a change makes a small diff. */
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, summary->kernels, NULL, NULL);
    g_ptr_array_sort(sorted, compare_names);
    json_t *kernels = json_array();
    for (unsigned i = 0; i < sorted->len; i++) {
        const struct kernel_summary *kernel = sorted->pdata[i];
        json_array_append_new(
            kernels, json_pack("{ss ss sI sI}", "program", kernel->program, "name", kernel->name, "calls",
                               (json_int_t)kernel->totals[TOTAL_CALLS], "cycles", cycles_of(kernel)));
    }
    return json_text(json_pack("{ss si si so}", "format", BASELINE_FORMAT, "version", BASELINE_VERSION,
                               "model", MODEL_REVISION, "kernels", kernels),
                     JSON_INDENT(2));
}

static bool unpack_kernel(const json_t *item, struct saved_kernel *saved, json_error_t *error)
{
    return json_unpack_ex((json_t *)item, error, 0, "{ss ss sI sI}", "program", &saved->program, "name",
                          &saved->name, "calls", &saved->calls, "cycles", &saved->cycles) == 0;
}

/* Returns what is wrong with it, or NULL. */
static const char *find_flaw(const json_t *baseline)
{
    if (g_strcmp0(json_string_value(json_object_get(baseline, "format")), BASELINE_FORMAT) != 0) {
        return "it is not a file that --save-baseline wrote";
    }
    json_int_t version = json_integer_value(json_object_get(baseline, "version"));
    if (version != BASELINE_VERSION) {
        return version > BASELINE_VERSION
                   ? text_format("its format is version %lld, which needs a newer swemu", version)
                   : "its \"version\" is not a whole number from 1 up";
    }
    const json_t *kernels = json_object_get(baseline, "kernels");
    if (!json_array_size(kernels)) {
        return "it lists no kernels";
    }
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        struct saved_kernel saved;
        json_error_t error;
        if (!unpack_kernel(json_array_get(kernels, i), &saved, &error)) {
            return text_format("in kernel %zu of its list: %s", i + 1, error.text);
        }
        if (saved.cycles <= 0 || saved.calls <= 0) {
            return text_format("the calls and cycles of %s must be above 0", saved.name);
        }
    }
    return NULL;
}

json_t *baseline_read(const char *path)
{
    struct text text = text_read(path, TEXT_TO_PARSE);
    if (!text.start) {
        text_error("cannot read the baseline %s: %s", path, g_strerror(errno));
        return NULL;
    }
    json_error_t error;
    json_t *baseline = json_loadb(text.start, text.bytes, JSON_REJECT_DUPLICATES, &error);
    free(text.start);
    const char *flaw =
        baseline ? find_flaw(baseline) : text_format("line %d is not JSON: %s", error.line, error.text);
    if (flaw) {
        text_error("cannot use the baseline %s: %s", path, flaw);
        json_decref(baseline);
        return NULL;
    }
    return baseline;
}

static const struct kernel_summary *find_kernel(const struct summary *summary,
                                                const struct saved_kernel *saved)
{
    for (unsigned i = 0; i < summary->kernels->len; i++) {
        const struct kernel_summary *kernel = summary->kernels->pdata[i];
        if (strcmp(kernel->program, saved->program) == 0 && strcmp(kernel->name, saved->name) == 0) {
            return kernel;
        }
    }
    return NULL;
}

static bool kernel_holds(const struct saved_kernel *saved, const struct kernel_summary *kernel,
                         double tolerance)
{
    const char *name = text_harmless(text_format("kernel %s of %s", saved->name, saved->program));
    if (!kernel) {
        text_error("%s is in the baseline, but did not run", name);
        return false;
    }
    double growth = 100 * (double)(cycles_of(kernel) - saved->cycles) / (double)saved->cycles;
    const char *change = text_format("from %s to %s cycles (%+.2f%%)", text_count(saved->cycles),
                                     text_count(cycles_of(kernel)), growth);
    if (kernel->totals[TOTAL_CALLS] != (uint64_t)saved->calls) {
        change = text_format("%s, and from %s to %s", change, text_count(saved->calls),
                             text_amount(kernel->totals[TOTAL_CALLS], "call"));
    }
    if (growth > tolerance) {
        text_error("%s has grown %s; --tolerance allows %g%%", name, change, tolerance);
        return false;
    }
    if (growth != 0) {
        fprintf(stderr, "swemu profile: %s went %s\n", name, change);
    }
    return true;
}

bool baseline_holds(const json_t *baseline, const struct summary *summary, double tolerance_percent)
{
    const json_t *kernels = json_object_get(baseline, "kernels");
    g_autoptr(GHashTable) compared = g_hash_table_new(NULL, NULL);
    bool holds = true;
    fputc('\n', stderr);
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        struct saved_kernel saved;
        unpack_kernel(json_array_get(kernels, i), &saved, NULL);
        const struct kernel_summary *kernel = find_kernel(summary, &saved);
        g_hash_table_add(compared, (gpointer)kernel);
        holds &= kernel_holds(&saved, kernel, tolerance_percent);
    }
    for (unsigned i = 0; i < summary->kernels->len; i++) {
        const struct kernel_summary *kernel = summary->kernels->pdata[i];
        if (!g_hash_table_contains(compared, kernel)) {
            fprintf(stderr, "swemu profile: kernel %s of %s is not in the baseline\n",
                    text_harmless(kernel->name), text_harmless(kernel->program));
        }
    }
    if (json_integer_value(json_object_get(baseline, "model")) != MODEL_REVISION) {
        fputs("swemu profile: the baseline was saved with another revision of the model, so cycles may "
              "differ for that reason alone\n",
              stderr);
    }
    if (holds) {
        fprintf(stderr, "swemu profile: the baseline holds for %s\n",
                text_amount(json_array_size(kernels), "kernel"));
    }
    return holds;
}

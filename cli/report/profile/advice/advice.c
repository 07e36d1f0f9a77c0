#include "cli/report/profile/advice/advice.h"

#include "cli/report/profile/advice/rules.h"

enum {
    MOST_ADVICE = 3
};

static const struct {
    const char *kind;
    struct advice (*consider)(const struct analysis *analysis);
} rules[] = {
#define ADVICE(rule, name, ...) {name, advise_on_##rule},
#include "cli/report/profile/advice/kind_table.h"
#undef ADVICE
};

static int compare_savings(gconstpointer a, gconstpointer b)
{
    double excess = ((const struct advice *)a)->saving - ((const struct advice *)b)->saving;
    return (excess < 0) - (excess > 0);
}

GArray *advise(const struct kernel_summary *kernel)
{
    struct analysis analysis = analysis_of(kernel);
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

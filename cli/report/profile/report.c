#include "cli/report/profile/report.h"

#include "abi/options.h"
#include "cli/report/profile/baseline.h"
#include "cli/report/profile/compare.h"
#include "cli/report/profile/formats.h"
#include "cli/report/profile/merge.h"
#include "cli/report/profile/saved.h"
#include "cli/report/profile/text.h"
#include "text/message.h"
#include "text/output.h"

#include <math.h>
#include <string.h>

enum {
    STATUS_GROWN = 1,
};

static const struct {
    enum option_id option;
    char *(*text)(const struct summary *summary);
} outputs[] = {
    {OPTION_HTML, page_text},
    {OPTION_TRACE, trace_text},
    {OPTION_JSON, document_text},
    {OPTION_SAVE_BASELINE, baseline_text},
};

static json_t *baseline;
static json_t *earlier_report; /* of --compare */
static double tolerance_percent;

/* Returns true if `failure` is NULL. Otherwise it prints that as the reason why the file is not written. */
static bool check_output(enum option_id option, const char *failure)
{
    if (failure) {
        text_error("cannot write %s for --%s: %s", option_text(option), option_rows[option].flag, failure);
    }
    return !failure;
}

static bool are_apart(enum option_id one, enum option_id other)
{
    if (!option_text(other)) {
        return true;
    }
    g_autofree char *first = g_canonicalize_filename(option_text(one), NULL);
    g_autofree char *second = g_canonicalize_filename(option_text(other), NULL);
    return strcmp(first, second) != 0 ||
           check_output(one, text_format("--%s names it too", option_rows[other].flag));
}

/* The file of --compare may be renewed, but not replaced with another format. */
static bool renews_earlier_report(enum option_id option)
{
    return option == (saved_is_baseline(earlier_report) ? OPTION_SAVE_BASELINE : OPTION_JSON);
}

static bool check_outputs(void)
{
    bool good = true;
    for (size_t i = 0; good && i < G_N_ELEMENTS(outputs); i++) {
        enum option_id option = outputs[i].option;
        if (!option_text(option)) {
            continue;
        }
        good = check_output(option, output_refusal(option_text(option))) &&
               (option == OPTION_SAVE_BASELINE || are_apart(option, OPTION_BASELINE)) &&
               (renews_earlier_report(option) || are_apart(option, OPTION_COMPARE));
        for (size_t earlier = 0; good && earlier < i; earlier++) {
            good = are_apart(option, outputs[earlier].option);
        }
    }
    return good;
}

static bool read_tolerance(void)
{
    const char *text = option_text(OPTION_TOLERANCE);
    if (!text) {
        return true;
    }
    char *rest;
    tolerance_percent = g_ascii_strtod(text, &rest);
    if (rest == text || (*rest && strcmp(rest, "%") != 0) || !isfinite(tolerance_percent) ||
        tolerance_percent < 0) {
        text_error("--tolerance must be a percentage such as 2 or 0.5, not '%s'", text);
        return false;
    }
    if (!option_text(OPTION_BASELINE)) {
        text_error("--tolerance needs --baseline");
        return false;
    }
    return true;
}

bool profile_prepare(void)
{
    const char *compared = option_text(OPTION_COMPARE);
    earlier_report = compared ? saved_read_either(compared) : NULL;
    if ((compared && !earlier_report) || !read_tolerance() || !check_outputs()) {
        return false;
    }
    const char *path = option_text(OPTION_BASELINE);
    baseline = path ? saved_read_baseline(path) : NULL;
    return baseline || !path;
}

/* Returns why the run must not become the baseline, or NULL. */
static const char *unfit_to_save(const struct summary *summary, int status)
{
    if (status != 0) {
        return "the run failed";
    }
    return summary->kernels->len ? NULL : "no kernel was spawned";
}

int profile_conclude(const char *results_dir, int command_status)
{
    struct summary *summary = summary_read(results_dir);
    if (command_status && summary->processes) {
        g_ptr_array_add(summary->notes, (gpointer)text_format(
                                            "The command failed with status %d. If it was stopped early, the "
                                            "figures cover only the part that ran.",
                                            command_status));
    }
    terminal_print(summary, stderr);
    if (earlier_report && summary->processes) {
        compare_with(summary, earlier_report, option_text(OPTION_COMPARE));
        changes_print(summary, stderr);
    }
    int status = command_status ? command_status : summary->unreadable ? STATUS_REFUSED : 0;
    if (baseline && !status && !baseline_holds(baseline, summary, tolerance_percent)) {
        status = STATUS_GROWN;
    }
    bool written = true;
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        enum option_id option = outputs[i].option;
        if (!option_text(option)) {
            continue;
        }
        const char *objection = option == OPTION_SAVE_BASELINE ? unfit_to_save(summary, status) : NULL;
        if (!objection && !summary->processes && !summary->notes->len &&
            output_keep_earlier(option_text(option))) {
            continue;
        }
        g_autofree char *text = objection ? NULL : outputs[i].text(summary);
        written &= check_output(option, objection ? objection : output_write(option_text(option), text));
    }
    summary_free(summary);
    g_clear_pointer(&baseline, json_decref);
    g_clear_pointer(&earlier_report, json_decref);
    return status || written ? status : STATUS_REFUSED;
}

#include "check/base/findings.h"

#include "abi/check_record.h"
#include "abi/options.h"
#include "abi/record.h"
#include "check/base/access.h"
#include "check/base/debugger.h"
#include "check/base/gaps.h"
#include "check/base/storage.h"

#include <errno.h>
#include <execinfo.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BUCKETS = 1024,
    FRAMES_SEARCHED = 24,
    CALLERS_NOTED = 3,
};

struct known_finding {
    struct finding finding;
    const void *subject;
    site_t site;
};

/* An entry of the hash table from sites to findings. Several sites may share one source line. */
struct finding_site {
    site_t site;
    struct known_finding *known;
    struct finding_site *next;
};

static struct finding_site *finding_sites[BUCKETS];
static struct known_finding **all_findings;
static size_t finding_count;
static size_t finding_capacity;
static struct record_writer record;
static pid_t owner;
static size_t peak_ldm_bytes;

static void put_place(struct place place)
{
    record_put_text(&record, "file", place.file);
    record_put_text(&record, "function", place.function);
    record_put_number(&record, "line", place.line);
}

/* A finding that cannot be recorded must not pass for a clean run. */
static void require_written(bool written)
{
    if (!written) {
        fprintf(stderr, "swemu: error: cannot record the findings: %s\n", strerror(errno));
        _exit(1);
    }
}

static void put_number_line(const char *key, uint64_t number)
{
    record_begin_line(&record);
    record_put_number(&record, key, number);
    require_written(record_end_line(&record));
}

static void put_chip(void)
{
    record_begin_line(&record);
    record_put_text(&record, "chip", this_chip->name);
    require_written(record_end_line(&record));
}

static void put_finding(const struct finding *finding)
{
    record_begin_line(&record);
    record_open(&record, "finding", '{');
    record_put_text(&record, "kind", kind_rows[finding->kind].name);
    record_put_number(&record, "severity", finding->severity);
    put_place(finding->place);
    record_put_text(&record, "message", finding->message);
    record_put_text(&record, "help", finding->help);
    record_put_text(&record, "translated_help", finding->translated_help);
    record_put_number(&record, "cores", finding->cores);
    record_open(&record, "notes", '[');
    for (int i = 0; i < finding->note_count; i++) {
        record_open(&record, NULL, '{');
        put_place(finding->notes[i].place);
        record_put_text(&record, "text", finding->notes[i].text);
        record_close(&record, '}');
    }
    record_close(&record, ']');
    record_close(&record, '}');
    require_written(record_end_line(&record));
}

void findings_start(void)
{
    owner = getpid();
    const char *folder = option_text(OPTION_RESULTS);
    if (folder && !record_create(&record, folder, CHECK_RECORD, process_rank())) {
        require_written(!record.file);
        fprintf(stderr,
                "swemu: warning: cannot record findings in %s (%s), so they will be printed at exit\n",
                folder, strerror(errno));
    }
    if (record.file) {
        put_chip();
    }
}

static bool is_about(const struct known_finding *known, enum kind kind, enum severity severity,
                     const void *subject)
{
    return known->finding.kind == kind && known->finding.severity == severity && known->subject == subject;
}

static struct known_finding *known_at(enum kind kind, enum severity severity, const void *subject,
                                      struct place place)
{
    for (size_t i = 0; place.file && i < finding_count; i++) {
        const struct place *other = &all_findings[i]->finding.place;
        if (is_about(all_findings[i], kind, severity, subject) && other->line == place.line &&
            other->file == place.file) {
            return all_findings[i];
        }
    }
    return NULL;
}

static bool is_in_cxx_library(struct place place)
{
    return place.file && strstr(place.file, "/include/c++/");
}

struct place findings_place(site_t site)
{
    const struct place *places;
    int count = site_places(site, &places);
    for (int i = 0; i < count; i++) {
        if (!is_in_cxx_library(places[i])) {
            return places[i];
        }
    }
    return places[0];
}

/* The finding at the other line, if its first note is at this one. */
static struct known_finding *mirror_of(enum kind kind, enum severity severity, struct place place,
                                       site_t other)
{
    struct known_finding *known = known_at(kind, severity, NULL, findings_place(other));
    const struct place *noted = known && known->finding.note_count ? &known->finding.notes[0].place : NULL;
    return noted && noted->file == place.file && noted->line == place.line ? known : NULL;
}

static struct finding *open_finding(enum kind kind, enum severity severity, const void *subject, site_t site,
                                    site_t other, int thread)
{
    uint64_t cores = thread == THREAD_MASTER ? 0 : core_bit(thread);
    struct finding_site **bucket = &finding_sites[((uintptr_t)site + kind) % BUCKETS];
    for (const struct finding_site *seen = *bucket; seen; seen = seen->next) {
        if (seen->site == site && is_about(seen->known, kind, severity, subject)) {
            seen->known->finding.cores |= cores;
            return NULL;
        }
    }
    struct place place = findings_place(site);
    struct known_finding *known = known_at(kind, severity, subject, place);
    known = !known && other ? mirror_of(kind, severity, place, other) : known;
    bool is_new = !known;
    known = is_new ? storage_zeroed(sizeof *known) : known;
    struct finding_site *entry = storage_zeroed(sizeof *entry);
    *entry = (struct finding_site){site, known, *bucket};
    *bucket = entry;
    struct finding *finding = &known->finding;
    finding->cores |= cores;
    if (!is_new) {
        return NULL;
    }
    known->subject = subject;
    known->site = site;
    finding->kind = kind;
    finding->severity = severity;
    finding->place = place;
    snprintf(finding->ranks, sizeof finding->ranks, "%d", process_rank());
    all_findings =
        storage_grow(all_findings, &finding_capacity, finding_count, sizeof(struct known_finding *));
    all_findings[finding_count++] = known;
    return finding;
}

struct finding *findings_open_as(enum kind kind, enum severity severity, const void *subject, site_t site,
                                 int thread)
{
    return open_finding(kind, severity, subject, site, NULL, thread);
}

struct finding *findings_open_pair(enum kind kind, enum severity severity, site_t site, site_t other,
                                   int thread)
{
    return open_finding(kind, severity, NULL, site, other, thread);
}

struct finding *findings_open(enum kind kind, site_t site, int thread)
{
    return findings_open_as(kind, kind_rows[kind].severity, NULL, site, thread);
}

bool findings_site_is_checked(site_t site)
{
    struct symbol symbol;
    return symbol_at((const char *)site - 1, &symbol) && strstr(symbol.name, SWEMU_CHECKED_SUFFIX);
}

/* A line in a small function says little without its callers. Those that it is inlined into are always known,
 * and the others if the site is on the stack. */
static void note_callers(struct finding *finding, site_t site)
{
    void *frames[FRAMES_SEARCHED];
    int frame_count = this_core ? backtrace(frames, FRAMES_SEARCHED) : 0;
    int at = 0;
    while (at < frame_count && frames[at] != site) {
        at++;
    }
    const char *callee = NULL;
    int noted = 0;
    do {
        const struct place *places;
        int count = site_places(site, &places);
        for (int i = 0; i < count && noted < CALLERS_NOTED; i++) {
            if (is_in_cxx_library(places[i])) {
                continue;
            }
            if (callee) {
                finding_note(finding, places[i], "%s is called here", callee);
                noted++;
            }
            callee = places[i].function ? places[i].function : "it";
        }
        site = ++at < frame_count ? frames[at] : NULL;
    } while (site && noted < CALLERS_NOTED && findings_site_is_checked(site));
}

void findings_report(struct finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
    note_callers(finding, ((struct known_finding *)finding)->site);
    if (record.file) {
        put_finding(finding);
    }
    debugger_show(finding);
}

bool findings_add_fault(const struct finding *fault)
{
    if (record.file) {
        put_finding(fault);
    }
    return record.file != NULL && !debugger_is_attached();
}

void findings_note_ldm_use(size_t bytes)
{
    if (bytes <= peak_ldm_bytes) {
        return;
    }
    peak_ldm_bytes = bytes;
    if (record.file) {
        put_number_line("peak", bytes);
    }
}

static void print_findings(void)
{
    unsigned errors = 0;
    for (size_t i = 0; i < finding_count; i++) {
        finding_print(&all_findings[i]->finding, stderr, wants_colour(stderr));
        errors += all_findings[i]->finding.severity != SEVERITY_WARNING;
    }
    unsigned warnings = finding_count - errors;
    fputs("swemu check: ", stderr);
    if (gaps_text()) {
        fprintf(stderr, SUMMARY_INCOMPLETE, gaps_text());
    }
    fprintf(stderr, SUMMARY_COUNTS, errors, errors == 1 ? "" : "s", warnings, warnings == 1 ? "" : "s", "",
            peak_ldm_bytes, this_chip->ldm_bytes);
}

void findings_finish(void)
{
    if (getpid() != owner) {
        return;
    }
    if (!record.file) {
        fflush(stdout);
        print_findings();
        return;
    }
    for (size_t i = 0; i < finding_count; i++) {
        put_finding(&all_findings[i]->finding);
    }
    put_number_line("finished", 1);
}

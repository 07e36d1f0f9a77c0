#include "check/findings.h"

#include "check/clock.h"
#include "check/record.h"
#include "check/storage.h"
#include "engine/core.h"
#include "engine/options.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BUCKETS = 1024,
};

/* One of the call sites that a finding's line was compiled to. */
struct sighting {
    enum kind kind;
    site_t site;
    struct finding *finding;
    struct sighting *next;
};

static struct sighting *sightings[BUCKETS];
static struct finding **findings;
static size_t finding_count;
static size_t finding_capacity;
static FILE *record;
static pid_t owner;
static size_t peak_ldm_bytes;

static void put_text(const char *text)
{
    fputs(text ? text : "", record);
    fputc('\0', record);
}

static void put_number(uint64_t number)
{
    fprintf(record, "%" PRIu64 "%c", number, '\0');
}

static void put_place(struct place place)
{
    put_text(place.file);
    put_text(place.function);
    put_number(place.line);
}

/* A finding that cannot be put on record must not pass for a clean run. */
static void flush_record(void)
{
    if (fflush(record) != 0) {
        fprintf(stderr, "swemu: error: cannot record the findings: %s\n", strerror(errno));
        _exit(1);
    }
}

static void put_finding(const struct finding *finding)
{
    flockfile(record);
    put_text(RECORD_FINDING);
    put_text(kind_rows[finding->kind].name);
    put_number(finding->severity);
    put_place(finding->place);
    put_text(finding->message);
    put_text(finding->help);
    put_number(finding->cores);
    put_number(finding->note_count);
    for (int i = 0; i < finding->note_count; i++) {
        put_place(finding->notes[i].place);
        put_text(finding->notes[i].text);
    }
    flush_record();
    funlockfile(record);
}

void findings_start(void)
{
    owner = getpid();
    const char *folder = option_text(OPTION_RESULTS);
    if (!folder) {
        return;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" RECORD_PREFIX "XXXXXX", folder);
    int descriptor = mkostemp(path, O_CLOEXEC);
    record = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!record) {
        fprintf(stderr,
                "swemu: warning: cannot record findings in %s (%s), so they will be printed at exit\n",
                folder, strerror(errno));
        return;
    }
    put_text(RECORD_HEADER);
    put_number(process_rank());
    flush_record();
}

static struct finding *finding_at(enum kind kind, struct place place)
{
    for (size_t i = 0; place.file && i < finding_count; i++) {
        const struct place *other = &findings[i]->place;
        if (findings[i]->kind == kind && other->line == place.line && other->file &&
            strcmp(other->file, place.file) == 0) {
            return findings[i];
        }
    }
    return NULL;
}

struct finding *findings_open(enum kind kind, site_t site, int agent)
{
    uint64_t cores = agent == AGENT_MASTER ? 0 : core_bit(agent);
    struct sighting **bucket = &sightings[((uintptr_t)site + kind) % BUCKETS];
    for (const struct sighting *seen = *bucket; seen; seen = seen->next) {
        if (seen->site == site && seen->kind == kind) {
            seen->finding->cores |= cores;
            return NULL;
        }
    }
    struct place place = site_place(site);
    struct finding *known = finding_at(kind, place);
    struct sighting *sighting = storage_zeroed(sizeof *sighting);
    *sighting = (struct sighting){kind, site, known ? known : storage_zeroed(sizeof *known), *bucket};
    *bucket = sighting;
    struct finding *finding = sighting->finding;
    finding->cores |= cores;
    if (known) {
        return NULL;
    }
    finding->kind = kind;
    finding->severity = kind_rows[kind].severity;
    finding->place = place;
    snprintf(finding->ranks, sizeof finding->ranks, "%d", process_rank());
    findings = storage_grow(findings, &finding_capacity, finding_count, sizeof *findings);
    findings[finding_count++] = finding;
    return finding;
}

void findings_file(struct finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
    if (record) {
        put_finding(finding);
    }
}

bool findings_add_fault(const struct finding *fault)
{
    if (record) {
        put_finding(fault);
    }
    return record != NULL;
}

void findings_note_ldm_use(size_t bytes)
{
    if (bytes <= peak_ldm_bytes) {
        return;
    }
    peak_ldm_bytes = bytes;
    if (record) {
        flockfile(record);
        put_text(RECORD_PEAK);
        put_number(bytes);
        flush_record();
        funlockfile(record);
    }
}

static void print_findings(void)
{
    unsigned errors = 0;
    for (size_t i = 0; i < finding_count; i++) {
        finding_print(findings[i], stderr, isatty(STDERR_FILENO) && !getenv("NO_COLOR"));
        errors += findings[i]->severity != SEVERITY_WARNING;
    }
    unsigned warnings = finding_count - errors;
    fprintf(stderr, SUMMARY_FORMAT, errors, errors == 1 ? "" : "s", warnings, warnings == 1 ? "" : "s", "",
            peak_ldm_bytes, CHIP_LDM_BYTES);
}

void findings_finish(void)
{
    if (getpid() != owner) {
        return;
    }
    if (!record) {
        fflush(stdout);
        print_findings();
        return;
    }
    for (size_t i = 0; i < finding_count; i++) {
        put_finding(findings[i]);
    }
    put_text(RECORD_FINISHED);
    flush_record();
}

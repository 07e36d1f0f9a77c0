#include "check/base/cause.h"

#include "check/base/storage.h"
#include "ldm/object.h"

struct known_cause {
    enum kind family;
    enum severity severity;
    struct place place;
    const void *variable;
    int variant;
    struct finding *finding; /* NULL if its first line had a finding already */
    uint64_t accesses;
    bool has_uncounted;
    struct place *lines; /* of the accesses */
    size_t line_count;
    size_t line_capacity;
};

/* An entry of the hash table that saves looking up the lines of two sites at every access. */
struct site_pair {
    site_t transfer;
    site_t access;
    struct known_cause *known;
    struct site_pair *next;
};

enum {
    BUCKETS = 1021
};

static struct site_pair *site_pairs[BUCKETS];
static struct known_cause **causes;
static size_t cause_count;
static size_t cause_capacity;
static struct known_cause *last_cause;

static bool is_same_line(struct place one, struct place other)
{
    return one.file && one.file == other.file && one.line == other.line;
}

static const void *variable_of(const struct ldm_object *object)
{
    return !object ? NULL : object->variable ? (const void *)object->variable : object->site;
}

static bool is_alike(const struct known_cause *one, const struct known_cause *other)
{
    return one->family == other->family && one->severity == other->severity &&
           one->variable == other->variable && one->variant == other->variant;
}

static struct known_cause *find_or_add(const struct known_cause *wanted)
{
    for (size_t i = 0; i < cause_count; i++) {
        if (is_alike(causes[i], wanted) && is_same_line(causes[i]->place, wanted->place) &&
            (wanted->place.line || causes[i]->place.function == wanted->place.function)) {
            return causes[i];
        }
    }
    causes = storage_grow(causes, &cause_capacity, cause_count, sizeof(struct known_cause *));
    struct known_cause *known = causes[cause_count++] = storage_zeroed(sizeof *known);
    *known = *wanted;
    return known;
}

static void add_line(struct known_cause *known, struct place line)
{
    for (size_t i = 0; i < known->line_count; i++) {
        if (is_same_line(known->lines[i], line)) {
            return;
        }
    }
    known->lines = storage_grow(known->lines, &known->line_capacity, known->line_count, sizeof line);
    known->lines[known->line_count++] = line;
}

/* Without a transfer, the cause's place is the access's whole function. */
static struct finding *open_cause(struct known_cause wanted, site_t transfer, enum kind kind, site_t site,
                                  int thread)
{
    struct site_pair **bucket = &site_pairs[((uintptr_t)transfer + (uintptr_t)site) % BUCKETS];
    struct site_pair *pair = *bucket;
    while (pair && (pair->transfer != transfer || pair->access != site || !is_alike(pair->known, &wanted))) {
        pair = pair->next;
    }
    if (!pair) {
        wanted.place = findings_place(transfer ? transfer : site);
        wanted.place.line = transfer ? wanted.place.line : 0;
        pair = storage_zeroed(sizeof *pair);
        *pair = (struct site_pair){transfer, site, find_or_add(&wanted), *bucket};
        *bucket = pair;
        add_line(pair->known, findings_place(site));
    }
    struct known_cause *known = last_cause = pair->known;
    if (known->accesses++ == 0) {
        return known->finding = findings_open_as(kind, wanted.severity, NULL, site, thread);
    }
    if (known->finding) {
        known->finding->cores |= core_bit(thread);
    }
    return NULL;
}

struct finding *cause_open(struct cause cause, enum kind kind, enum severity severity, site_t site,
                           int thread)
{
    const struct core *core = core_owning(cause.buffer);
    const void *variable = variable_of(core ? ldm_object_at(core, cause.buffer) : NULL);
    return open_cause(
        (struct known_cause){.family = cause.family, .severity = severity, .variable = variable}, cause.site,
        kind, site, thread);
}

struct finding *cause_open_overrun(const struct ldm_object *object, bool writes, bool is_before, site_t site,
                                   int thread)
{
    struct known_cause wanted = {.family = KIND_LDM_OUT_OF_BOUNDS,
                                 .severity = SEVERITY_ERROR,
                                 .variable = variable_of(object),
                                 .variant = 2 * writes + is_before};
    return open_cause(wanted, NULL, KIND_LDM_OUT_OF_BOUNDS, site, thread);
}

void causes_stop_counting(void)
{
    if (last_cause && last_cause->family == KIND_LDM_OUT_OF_BOUNDS) {
        last_cause->has_uncounted = true;
    }
}

bool cause_has_error(site_t transfer)
{
    struct place place = findings_place(transfer);
    for (size_t i = 0; i < cause_count; i++) {
        if (causes[i]->severity == SEVERITY_ERROR && is_same_line(causes[i]->place, place)) {
            return true;
        }
    }
    return false;
}

void causes_finish(void)
{
    for (size_t i = 0; i < cause_count; i++) {
        const struct known_cause *known = causes[i];
        if (known->finding && known->line_count > 1) {
            size_t more = known->line_count - 1;
            finding_note(known->finding, known->lines[1],
                         "the same cause shows on %zu more line%s, first here; %s%llu accesses in all", more,
                         more == 1 ? "" : "s", known->has_uncounted ? "at least " : "",
                         (unsigned long long)known->accesses);
        }
    }
}

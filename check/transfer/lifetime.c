#include "check/transfer/lifetime.h"

#include "check/base/cause.h"
#include "check/base/coverage.h"
#include "check/base/debugger.h"
#include "check/base/findings.h"
#include "check/base/storage.h"
#include "check/base/wording.h"

#include <string.h>

struct suspect {
    site_t site; /* of the transfer */
    struct ldm_object object;
    uint64_t issuers;
};

static struct suspect *suspects;
static size_t suspect_count;
static size_t suspect_capacity;

void lifetime_note_begin(struct transfer_state *owner, const struct ldm_object *object)
{
    uint8_t tag = tag_at(object->address);
    int32_t epoch = 0;
    if (object->region != LDM_STATIC && !owner->objects->is_unshared[tag] && owner->objects->live[tag] == 1) {
        release_log_settle();
        epoch = clock_epoch(&owner->thread->clock);
    }
    owner->objects->beginnings[tag] = epoch;
}

/* Nothing else of the program uses the bytes of the kernel's own frame, from the spawn to the join. */
static bool lasts_whole_spawn(const struct ldm_object *object, const struct core *core)
{
    if (object->region != LDM_STACK) {
        return object->region == LDM_STATIC;
    }
    static site_t known_site;
    static const void *known_kernel;
    if (object->site == known_site && core->kernel == known_kernel) {
        return true;
    }
    const struct place *places;
    struct symbol function;
    struct symbol kernel;
    if (site_places(object->site, &places) > 1 || !symbol_at(object->site, &function) ||
        !symbol_at(core->kernel, &kernel)) {
        return false;
    }
    /* LLVM tells the bodies of a function apart by what follows a dot. */
    size_t length = strcspn(kernel.name, ".");
    if (strcspn(function.name, ".") != length || strncmp(function.name, kernel.name, length) != 0) {
        return false;
    }
    known_site = object->site;
    known_kernel = core->kernel;
    return true;
}

static void report(const struct suspect *suspect)
{
    bool is_block = suspect->object.region == LDM_HEAP;
    struct finding *finding =
        findings_open_as(is_block ? KIND_LDM_USE_AFTER_FREE : KIND_DEAD_LOCAL, SEVERITY_WARNING, NULL,
                         suspect->site, __builtin_ctzll(suspect->issuers));
    if (finding) {
        finding->cores |= suspect->issuers;
        wording_note_object(finding, &suspect->object);
        if (is_block) {
            finding_help(finding, "meet the other cores at a barrier before the transfer, and again before "
                                  "ldm_free; or make the buffer __thread_local");
        } else {
            finding_help(finding, "meet the other cores at a barrier before the transfer, and again before "
                                  "the function returns; or make the buffer __thread_local");
        }
        findings_report(finding, "this transfer reaches %s on another core, which may %s",
                        wording_ldm_object(&suspect->object).text,
                        is_block ? "not have allocated it yet, or may have freed it"
                                 : "not have entered its function yet, or may have left it");
    }
}

static void add_suspect(const struct transfer_state *owner, struct lifetime_use use,
                        const struct ldm_object *object)
{
    if (runs_unchecked_code(owner->core)) {
        return;
    }
    struct suspect suspect = {use.site, *object, core_bit(use.issuer % THREADS)};
    for (size_t i = 0; i < suspect_count; i++) {
        if (suspects[i].site == suspect.site && suspects[i].object.site == object->site) {
            suspects[i].issuers |= suspect.issuers;
            return;
        }
    }
    if (lasts_whole_spawn(object, thread_core(use.issuer))) {
        return;
    }
    suspects = storage_grow(suspects, &suspect_capacity, suspect_count, sizeof suspect);
    suspects[suspect_count++] = suspect;
    if (debugger_is_attached()) {
        report(&suspect);
    }
}

void lifetime_check_begin(const struct transfer_state *owner, struct lifetime_use use,
                          struct timestamp issued)
{
    int thread = owner->thread->clock.now.thread;
    uint8_t tag = tag_at(use.address);
    if (thread == use.issuer ||
        (tag < TAG_PRIVATE && owner->objects->beginnings[tag] <= issued.vector->epochs[thread])) {
        return;
    }
    /* The issuer names the peer's object by the address of its own, if it has one there. */
    const struct core *issuer = thread_core(use.issuer);
    const struct ldm_object *object = ldm_object_at(issuer, core_translate(owner->core, use.address, issuer));
    if (tag < TAG_PRIVATE && owner->objects->live[tag] > 1) {
        return; /* the epoch may be that of another object with this tag */
    }
    object = object ? object : ldm_object_at(owner->core, use.address);
    if (object) {
        add_suspect(owner, use, object);
    }
}

void lifetime_check_end(const struct transfer_state *owner, struct lifetime_use use,
                        const struct ldm_object *object)
{
    if (owner->thread->clock.now.thread != use.issuer) {
        add_suspect(owner, use, object);
    }
}

void lifetime_finish(void)
{
    for (size_t i = 0; i < suspect_count; i++) {
        if (!cause_has_error(suspects[i].site)) {
            report(&suspects[i]);
        }
    }
}

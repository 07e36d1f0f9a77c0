#include "check/misuse.h"

#include "check/base/findings.h"
#include "check/base/wording.h"
#include "engine/events.h"
#include "ldm/scratchpad.h"

/* Only statics keep a record of h2ldm and IO_addr. */
static bool may_be_through_window(const struct ldm_object *object)
{
    return !object || object->region != LDM_STATIC || object->is_exposed || object->is_reached;
}

static void check_master(const struct core *core, const struct checked_access *access)
{
    const struct ldm_object *object = ldm_object_at(core, access->address);
    if (ldm_region_of(core, access->address) == LDM_NONE ||
        (atomic_load_explicit(&ldm_window_is_used, memory_order_relaxed) && may_be_through_window(object))) {
        return;
    }
    struct finding *finding = findings_open(KIND_MASTER_LDM_ACCESS, access->site, THREAD_MASTER);
    if (finding) {
        if (object) {
            wording_note_object(finding, object);
        }
        finding_help(finding, "on the machine an LDM address is a small number, which means nothing to the "
                              "master: put the data into main memory, or use h2ldm");
        findings_report(finding, "the master follows a pointer into core %d's LDM: %s", core->number,
                        wording_access(access, NULL).text);
    }
}

void misuse_check_master(const struct checked_access *access)
{
    const struct core *core = core_owning(access->address);
    if (core && !(access->flags & SWEMU_ACCESS_VOLATILE &&
                  atomic_load_explicit(&ldm_window_is_used, memory_order_relaxed))) {
        serial_lock_borrow();
        check_master(core, access);
        serial_lock_return();
    }
}

void misuse_report_spin(const char *flag, site_t site)
{
    if (!this_core) {
        serial_lock_borrow();
    }
    struct finding *finding = findings_open_as(KIND_DMA_WAIT_NOT_VOLATILE, SEVERITY_WARNING, NULL, site,
                                               this_core ? this_core->number : THREAD_MASTER);
    if (finding) {
        finding_help(finding, "declare it volatile, and any pointer through which it is read");
        findings_report(finding,
                        "this loop waits on %s, which is not volatile: it works only without optimisation",
                        wording_address(flag).text);
    }
    if (!this_core) {
        serial_lock_return();
    }
}

void swemu_check_unset_field(const struct swemu_variable *descriptor, const char *field)
{
    struct finding *finding =
        this_core ? findings_open(KIND_DESCRIPTOR_UNSET, CALLER_SITE(), this_core->number) : NULL;
    if (finding) {
        finding_note(finding, (struct place){descriptor->file, NULL, descriptor->line}, "%s is declared here",
                     descriptor->name);
        finding_help(finding, "swemu starts a local descriptor at zero, but the machine does not: begin with "
                              "dma_descriptor_init, or set every field");
        findings_report(finding, "descriptor %s is issued, but dma_set_%s has not been called on it",
                        descriptor->name, field);
    }
}

void swemu_check_exit(int status)
{
    struct finding *finding =
        this_core ? findings_open(KIND_SLAVE_EXIT, CALLER_SITE(), this_core->number) : NULL;
    if (finding) {
        finding_help(finding, "return from the kernel, and let the master decide whether to stop");
        findings_report(finding,
                        "a kernel ends the job with exit(%d), so the rest of it and of the master never runs",
                        status);
    }
}

/* The hook for a load that may be waiting on a flag or a reply word. */
#include "check/base/findings.h"
#include "check/base/wording.h"
#include "check/dispatch.h"
#include "check/misuse.h"
#include "check/transfer/completion.h"

static void report_bare_wait(const struct checked_access *access)
{
    bool works = access->flags & SWEMU_ACCESS_UNOPTIMISED;
    struct finding *finding =
        findings_open_as(KIND_DMA_WAIT_NOT_VOLATILE, works ? SEVERITY_WARNING : SEVERITY_ERROR, NULL,
                         access->site, this_core->number);
    if (finding) {
        struct words name = wording_object(access->address);
        const struct ldm_object *object = ldm_object_at(this_core, access->address);
        if (object) {
            wording_note_object(finding, object);
        }
        finding_help(finding, "declare it volatile, or wait with dma_wait");
        findings_report(finding, "this loop waits on %s, which is not volatile: %s", name.text,
                        works ? "it works only without optimisation"
                              : "the machine's compiler reads it once");
    }
}

static void poll_ldm(struct checked_core *self, struct checked_access *access, int64_t enough)
{
    struct transfer_state *transfers = &self->transfers;
    bool waits = access->flags & SWEMU_ACCESS_WAIT;
    if (*marks_at(access->address) & MARK_REPLY) {
        if (access->flags & SWEMU_ACCESS_BARE) {
            report_bare_wait(access);
        }
    } else {
        master_catch_up_on(access->address, access->bytes);
        race_note_flag(&self->thread, access->address, access->flags);
        if (waits && this_chip->features & CHIP_HAS_RMA) {
            peers_see_flag(transfers, access->address);
        }
        if (waits && transfers->word_count) {
            transfers->idle_word = access->address;
            transfers->idle_site = access->site;
            transfers->idle_serial = clock_new_serial();
        }
    }
    if (dispatch_in_ldm(self, access, enough) & MARK_SHARED) {
        history_acquire(self->thread.history, &self->thread.clock, access->address);
    }
    if (transfers->unrecorded_gets) {
        completion_see_flag(&self->transfers, access->address, waits);
    }
}

static void poll_on_master(struct checked_access access)
{
    if (in_slots(access.address)) {
        struct checked_access meant = access;
        meant.flags = access.flags & SWEMU_ACCESS_BARE ? 0 : access.flags;
        misuse_check_master(&meant);
    }
    dispatch_to_log(
        (struct master_entry){access.address, access.bytes, access.site, MASTER_POLLS, access.flags});
}

/* Returns false if the poll is a core's, and of main memory. */
__attribute__((noinline)) static bool poll_elsewhere(const char *address, const char *base, size_t bytes,
                                                     unsigned flags, int64_t enough, site_t site)
{
    struct checked_access access = {
        .address = address, .base = base, .bytes = bytes, .flags = flags, .site = site};
    if (!this_core) {
        poll_on_master(access);
        return true;
    }
    struct checked_core *self = checked_core(this_core);
    release_log_settle();
    if (means_own_ldm(address, base, flags)) {
        poll_ldm(self, &access, enough);
        return true;
    }
    bool is_remote = peers_own(address);
    if (is_remote) {
        race_note_flag(&self->thread, address, flags);
        peers_see_flag(&self->transfers, address);
    }
    return is_remote;
}

void swemu_check_poll(const char *address, const char *base, size_t bytes, unsigned flags, int64_t enough)
{
    site_t site = CALLER_SITE();
    bool is_in_slots = in_slots(address);
    if (flags & SWEMU_ACCESS_SPIN && !is_in_slots) {
        misuse_report_spin(address, site);
    }
    dispatch_note_stack(__builtin_frame_address(0));
    bool is_done = (!this_core || is_in_slots || means_own_ldm(address, base, flags)) &&
                   poll_elsewhere(address, base, bytes, flags, enough, site);
    if (!this_core) {
        return;
    }
    struct checked_core *self = checked_core(this_core);
    if (!is_done) {
        master_catch_up_on(address, bytes);
        race_note_flag(&self->thread, address, flags);
        race_poll(&self->thread, address, bytes, flags, site);
        self->flag = flags & SWEMU_ACCESS_WAIT ? address : self->flag;
    }
    if (++self->hooks % HOOKS_BETWEEN_YIELDS == 0) {
        /* Its loop may be about to look at another flag. */
        race_history.sole_flag[self->thread.clock.now.thread] = SEVERAL_FLAGS;
        core_yield();
    }
}

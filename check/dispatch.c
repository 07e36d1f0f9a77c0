#include "check/dispatch.h"

#include "check/base/cause.h"
#include "check/main_memory.h"
#include "check/misuse.h"
#include "check/shadow/detour.h"
#include "check/transfer/completion.h"
#include "check/transfer/hazard.h"

void dispatch_to_log(struct master_entry entry)
{
    if ((uintptr_t)entry.address < swemu_check_watch && this_group) {
        master_log_add(&checked_group(this_group)->log, entry);
    }
}

static void access_shared(struct checked_core *self, struct checked_access *access)
{
    if (access->writes) {
        /* Any store may be to a flag, but a plain one does not end the epoch. */
        if (access->flags & (SWEMU_ACCESS_VOLATILE | SWEMU_ACCESS_ATOMIC) ||
            access->address == self->thread.lock) {
            completion_before_release(&self->transfers, false);
        } else if (self->transfers.unpublished) {
            completion_publish(&self->transfers);
        }
        if (self->transfers.word_count) {
            hazard_check_store(&self->transfers, access);
        }
        if (access->flags & SWEMU_ACCESS_ATOMIC) {
            race_note_atomic(&self->thread, access->address);
            master_catch_up_on(access->address, access->bytes);
            if (access->flags & SWEMU_ACCESS_VOLATILE ||
                !race_repeat_release(access->address, access->bytes, access->site, ACCESS_ATOMIC)) {
                race_update(self->thread.history, &self->thread.clock, access);
            }
            return;
        }
        if (access->address == self->thread.lock) {
            access->flags |= SWEMU_ACCESS_ATOMIC;
            self->thread.lock = NULL;
        }
    }
    race_record(self->thread.history, &self->thread.clock, access);
}

/* A quick test by tags: whether an access lies in its base's object, or in one that has had a stray
 * pointer. */
static inline bool is_surely_inside(const struct checked_core *self, const struct checked_access *access)
{
    uint8_t tag = tag_at(access->address);
    return tag != TAG_NONE && access->bytes <= this_chip->ldm_bytes &&
           tag == tag_at(access->address + access->bytes - 1) &&
           (tag == tag_in_flags(access->flags) || (!(access->flags & SWEMU_ACCESS_EXACT) &&
                                                   (self->objects.has_stray_pointer[tag] || !access->base)));
}

unsigned dispatch_in_ldm(struct checked_core *self, struct checked_access *access, int64_t enough)
{
    bool inside = is_surely_inside(self, access);
    unsigned marks = inside ? marks_in(access->address, access->bytes) : 0;
    if (!inside || (marks && ((uintptr_t)access->address | access->bytes) % WORD_BYTES)) {
        if (!objects_check_bounds(&self->objects, access) || access->bytes > slots.stride_bytes) {
            return DISPATCH_OUTSIDE;
        }
        marks = marks_in(access->address, access->bytes);
    }
    if (marks & (MARK_PENDING | MARK_REPLY | MARK_REMOTE)) {
        release_log_settle();
    }
    if (marks & (MARK_PENDING | MARK_REPLY)) {
        hazard_access_ldm(&self->transfers, access, marks, enough);
    }
    if (marks & MARK_REMOTE) {
        remote_check(&self->transfers, access);
    }
    if (marks & MARK_UNWRITTEN && access->writes) {
        marks_set_written(access->address, access->bytes, true);
    } else if (marks & MARK_UNWRITTEN) {
        objects_check_written(&self->objects, access);
    }
    if (marks & MARK_UNWRITTEN) {
        note_first_access(self, access->address, access->bytes, access->site, access->writes);
    }
    return marks;
}

/* `while (busy); busy = 1;` is not a lock. Yielding before the store lets others past the wait, so that the
 * race shows. */
static void take_turns(struct checked_core *self, const struct checked_access *access)
{
    bool takes_flag = access->writes && access->address == self->flag;
    if (takes_flag) {
        self->flag = NULL;
    }
    if (access->flags & SWEMU_ACCESS_ATOMIC) {
        race_take_turns(&self->thread, access->site);
    } else if (++self->hooks % HOOKS_BETWEEN_YIELDS == 0 ||
               (takes_flag && race_count_at(&self->thread, access->site) < SINGLE_ATOMICS)) {
        core_yield();
    }
}

static ptrdiff_t dispatch_elsewhere(struct checked_core *self, struct checked_access *access)
{
    if (in_slots(access->address) && peers_own(access->address)) {
        if (access->writes && access->bytes <= this_chip->ldm_bytes) {
            marks_set_written(access->address, access->bytes, true);
        }
        peers_reach(access->address);
        peers_check_first_access(&self->transfers, access);
    }
    if (!main_memory_is_safe(access->address, access->bytes, access->site) && !main_memory_check(access)) {
        return detour_for(access);
    }
    access_shared(self, access);
    return 0;
}

/* After an overrun of LDM has been reported. A load that keeps repeating it gets to skip the hook. */
static ptrdiff_t go_outside(const struct checked_access *access)
{
    ptrdiff_t detour = detour_for(access);
    if (access->writes && detour) {
        windows_close(&race_history); /* their loads must now look for this store */
    }
    const struct ldm_object *object = !detour && access->window && window_is_due(access->window)
                                          ? ldm_object_at(this_core, access->base)
                                          : NULL;
    if (object && window_skip(access->window, &race_history, access, detour_free_range(access, object))) {
        causes_stop_counting();
    }
    return detour;
}

ptrdiff_t dispatch_access(struct checked_access *access)
{
    if (!access->bytes) {
        return 0;
    }
    if (!this_core) {
        if (in_slots(access->address)) {
            misuse_check_master(access);
        }
        dispatch_to_log((struct master_entry){access->address, access->bytes, access->site,
                                              access->writes ? MASTER_WRITES : MASTER_READS, access->flags});
        return 0;
    }
    struct checked_core *self = checked_core(this_core);
    take_turns(self, access);
    if (access->flags & SWEMU_ACCESS_ALIGNED && (uintptr_t)access->address % access->bytes) {
        objects_check_alignment(&self->objects, access);
    }
    if (!means_own_ldm(access->address, access->base, access->flags)) {
        return dispatch_elsewhere(self, access);
    }
    unsigned marks = dispatch_in_ldm(self, access, INT64_MAX);
    if (marks & MARK_SHARED) {
        access_shared(self, access);
    } else if (access->writes && access->flags & SWEMU_ACCESS_VOLATILE) {
        race_history.sole_flag[self->thread.clock.now.thread] = NULL;
    }
    return marks & DISPATCH_OUTSIDE ? go_outside(access) : 0;
}

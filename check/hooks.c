#include "abi/check_hooks.h"

#include "check/base/coverage.h"
#include "check/base/findings.h"
#include "check/base/quarantine.h"
#include "check/base/wording.h"
#include "check/main_memory.h"
#include "check/misuse.h"
#include "check/shadow/detour.h"
#include "check/state.h"
#include "check/transfer/completion.h"
#include "check/transfer/hazard.h"
#include "check/transfer/overread.h"
#include "check/transfer/peers.h"
#include "engine/host/image.h"

/* A core yields after a count of hooks, and not on a timer, so that runs repeat exactly. */
enum {
    HOOKS_BETWEEN_YIELDS = 1 << 20,
};

/* Of the running core's latest access, for its hook to return. */
static ptrdiff_t detour;

static ptrdiff_t take_detour(void)
{
    if (!this_core) {
        return 0;
    }
    ptrdiff_t taken = detour;
    detour = 0;
    return taken;
}

static void log_master(struct master_entry entry)
{
    if ((uintptr_t)entry.address < swemu_check_watch && this_group) {
        master_log_add(&checked_group(this_group)->log, entry);
    }
}

static bool is_own(const char *address)
{
    return (uintptr_t)address - (uintptr_t)this_core->slot < slots.stride_bytes;
}

static void access_shared(struct checked_core *self, struct checked_access *access)
{
    if (access->writes) {
        completion_before_release(&self->transfers, false); /* any store may be to a flag */
        if (self->transfers.word_count) {
            hazard_check_store(&self->transfers, access);
        }
        if (access->flags & SWEMU_ACCESS_ATOMIC) {
            race_note_atomic(&self->thread, access->address);
            master_catch_up_on(access->address, access->bytes);
            race_update(self->thread.history, &self->thread.clock, access);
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

static void note_first_access(struct checked_core *self, const char *address, size_t bytes, site_t site,
                              bool writes)
{
    local_access_extend(
        &self->remote.first_accesses[tag_at(address)],
        (struct local_access){address, bytes, site, clock_epoch(&self->thread.clock), writes});
}

/* Returns the marks that the access met, or none if it went out of bounds. */
static unsigned access_ldm(struct checked_core *self, struct checked_access *access, int64_t enough)
{
    bool inside = is_surely_inside(self, access);
    unsigned marks = inside ? marks_in(access->address, access->bytes) : 0;
    if (!inside || (marks && ((uintptr_t)access->address | access->bytes) % WORD_BYTES)) {
        if (!objects_check_bounds(&self->objects, access) || access->bytes > slots.stride_bytes) {
            detour = detour_for(access);
            return 0;
        }
        marks = marks_in(access->address, access->bytes);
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

static bool means_ldm(const struct checked_access *access)
{
    return is_own(access->address) || (access->flags & SWEMU_ACCESS_EXACT && is_own(access->base));
}

__attribute__((noinline)) static void access_any(struct checked_access access)
{
    if (!access.bytes) {
        take_detour();
        return;
    }
    if (!this_core) {
        if (in_slots(access.address)) {
            misuse_check_master(&access);
        }
        log_master((struct master_entry){access.address, access.bytes, access.site,
                                         access.writes ? MASTER_WRITES : MASTER_READS, access.flags});
        return;
    }
    struct checked_core *self = checked_core(this_core);
    /* `while (busy); busy = 1;` is not a lock. Yielding before the store lets others past the wait, so
     * that the race shows. */
    bool takes_flag = access.writes && access.address == self->flag;
    if (takes_flag) {
        self->flag = NULL;
    }
    if (access.flags & SWEMU_ACCESS_ATOMIC) {
        race_take_turns(&self->thread, access.site);
    } else if (++self->hooks % HOOKS_BETWEEN_YIELDS == 0 ||
               (takes_flag && race_is_early(&self->thread, access.site))) {
        core_yield();
    }
    detour = 0;
    if (access.flags & SWEMU_ACCESS_ALIGNED && (uintptr_t)access.address % access.bytes) {
        objects_check_alignment(&self->objects, &access);
    }
    bool ldm = means_ldm(&access);
    if (!ldm && in_slots(access.address) && peers_own(access.address)) {
        if (access.writes && access.bytes <= this_chip->ldm_bytes) {
            marks_set_written(access.address, access.bytes, true);
        }
        peers_reach(access.address);
    }
    if (!ldm && !main_memory_is_safe(access.address, access.bytes, access.site) &&
        !main_memory_check(&access)) {
        detour = detour_for(&access);
        return;
    }
    unsigned marks = ldm ? access_ldm(self, &access, INT64_MAX) : 0;
    if (!ldm || marks & MARK_SHARED) {
        access_shared(self, &access);
    }
}

static struct checked_access load_at(const char *address, const char *base, size_t bytes, unsigned flags,
                                     site_t site)
{
    return (struct checked_access){
        .address = address, .base = base, .bytes = bytes, .flags = flags, .site = site};
}

static struct checked_access store_at(const char *address, const char *base, size_t bytes, unsigned flags,
                                      site_t site, struct stored_content content)
{
    return (struct checked_access){address, base, bytes, flags, true, false, site, content, NULL};
}

static inline bool is_ordinary(const char *address, size_t bytes, unsigned flags)
{
    return this_core && !(flags & (SWEMU_ACCESS_VOLATILE | SWEMU_ACCESS_ATOMIC)) &&
           !(flags & SWEMU_ACCESS_ALIGNED && (uintptr_t)address & (bytes - 1)) &&
           bytes - 1 < this_chip->vector_bytes;
}

/* Each hook that may check bounds does this, with its own frame's address. */
static inline void note_stack_pointer(const char *frame)
{
    if (this_core) {
        checked_core(this_core)->objects.stack_pointer = frame;
    }
}

ptrdiff_t swemu_check_load(const char *address, const char *base, size_t bytes, unsigned flags,
                           const char *expression)
{
    site_t site = CALLER_SITE();
    if (is_ordinary(address, bytes, flags) && !in_slots(address) &&
        main_memory_is_safe(address, bytes, site)) {
        struct checked_core *self = checked_core(this_core);
        if (history_record_quickly(self->thread.history, &self->thread.clock, site, 0, (uintptr_t)address,
                                   bytes)) {
            return 0;
        }
    }
    note_stack_pointer(__builtin_frame_address(0));
    struct checked_access load = load_at(address, base, bytes, flags, site);
    load.expression = expression;
    access_any(load);
    return take_detour();
}

/* The fast path for the first store to each word of an LDM object, which only clears MARK_UNWRITTEN. */
static inline bool write_first(struct checked_core *self, const char *address, uint8_t tag, size_t bytes,
                               site_t site)
{
    uint8_t *marks = marks_at(address);
    uint8_t *clean = clean_tag_at(address);
    size_t words = bytes / WORD_BYTES;
    if (((uintptr_t)address | bytes) % WORD_BYTES || tag == TAG_NONE) {
        return false;
    }
    for (size_t i = 0; i < words; i++) {
        if (marks[i] != MARK_UNWRITTEN || (clean[i + SWEMU_SHADOW_PLANE_BYTES] ^ tag) != UINT8_MAX) {
            return false;
        }
        marks[i] = 0;
        clean[i] = tag;
    }
    note_first_access(self, address, bytes, site, true);
    return true;
}

/* A copy of unwritten bytes is unwritten too. */
static void copy(struct checked_access store, const char *source)
{
    bool is_unwritten = this_core && is_own(source) && store.bytes <= this_chip->ldm_bytes &&
                        marks_in(source, store.bytes) & MARK_UNWRITTEN;
    access_any(store);
    if (is_unwritten && !ranges_overlap(store.address, store.bytes, source, store.bytes)) {
        objects_copy_unwritten(&checked_core(this_core)->objects, &store, source);
    }
}

ptrdiff_t swemu_check_store(const char *address, const char *base, size_t bytes, unsigned flags,
                            uint64_t value, const char *expression)
{
    site_t site = CALLER_SITE();
    const char *source = flags & SWEMU_ACCESS_COPY ? (const char *)value : NULL;
    if (is_ordinary(address, bytes, flags) && !(in_slots(source) && *marks_at(source) & MARK_UNWRITTEN)) {
        struct checked_core *self = checked_core(this_core);
        if (in_slots(address)
                ? write_first(self, address, tag_in_flags(flags), bytes, site)
                : !self->transfers.word_count && !self->transfers.unpublished &&
                      address != self->thread.lock && main_memory_is_safe(address, bytes, site) &&
                      history_record_quickly(self->thread.history, &self->thread.clock, site, ACCESS_WRITES,
                                             (uintptr_t)address, bytes)) {
            return 0;
        }
    }
    note_stack_pointer(__builtin_frame_address(0));
    struct checked_access store =
        store_at(address, base, bytes, flags, site,
                 (struct stored_content){source ? CONTENT_COPY : CONTENT_DIGEST, value});
    store.expression = expression;
    copy(store, source);
    return take_detour();
}

ptrdiff_t swemu_check_fill(const char *address, const char *base, size_t bytes, unsigned flags, int value)
{
    note_stack_pointer(__builtin_frame_address(0));
    access_any(store_at(address, base, bytes, flags, CALLER_SITE(),
                        (struct stored_content){CONTENT_FILL, (uint8_t)value}));
    return take_detour();
}

ptrdiff_t swemu_check_copy(const char *address, const char *base, size_t bytes, unsigned flags,
                           const char *source, const char *source_base)
{
    site_t site = CALLER_SITE();
    note_stack_pointer(__builtin_frame_address(0));
    access_any(load_at(source, source_base, bytes,
                       SWEMU_ACCESS_COPY | tag_at(source_base) << SWEMU_ACCESS_TAG_SHIFT, site));
    if (take_detour()) {
        return 1;
    }
    copy(
        store_at(address, base, bytes, flags, site, (struct stored_content){CONTENT_COPY, (uintptr_t)source}),
        source);
    return take_detour();
}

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
        if (waits && this_chip->features & CHIP_HAS_RMA) {
            peers_see_flag(transfers, access->address);
        }
        if (waits && transfers->word_count) {
            transfers->idle_word = access->address;
            transfers->idle_site = access->site;
            transfers->idle_serial = clock_new_serial();
        }
    }
    if (access_ldm(self, access, enough) & MARK_SHARED) {
        history_acquire(self->thread.history, &self->thread.clock, access->address);
    }
    if (transfers->unrecorded_gets) {
        completion_see_flag(&self->transfers, access->address, waits);
    }
}

void swemu_check_poll(const char *address, const char *base, size_t bytes, unsigned flags, int64_t enough)
{
    site_t site = CALLER_SITE();
    if (flags & SWEMU_ACCESS_SPIN && !in_slots(address)) {
        misuse_report_spin(address, site);
    }
    note_stack_pointer(__builtin_frame_address(0));
    if (!this_core) {
        if (in_slots(address)) {
            misuse_check_master(&(struct checked_access){.address = address,
                                                         .bytes = bytes,
                                                         .flags = flags & SWEMU_ACCESS_BARE ? 0 : flags,
                                                         .site = site});
        }
        log_master((struct master_entry){address, bytes, site, MASTER_POLLS, flags});
        return;
    }
    struct checked_core *self = checked_core(this_core);
    struct checked_access access = load_at(address, base, bytes, flags, site);
    if (means_ldm(&access)) {
        poll_ldm(self, &access, enough);
    } else if (peers_own(address)) {
        peers_see_flag(&self->transfers, address);
    } else {
        master_catch_up_on(address, bytes);
        race_poll(&self->thread, &access);
        self->flag = flags & SWEMU_ACCESS_WAIT ? address : self->flag;
    }
    if (++self->hooks % HOOKS_BETWEEN_YIELDS == 0) {
        core_yield();
    }
}

size_t swemu_check_is_clean(const char *low, const char *high, uint64_t pattern, size_t reads_end)
{
    uint8_t tag = (uint8_t)pattern;
    size_t bytes = (uintptr_t)high - (uintptr_t)low;
    if (!this_core || !is_own(low) || bytes - 1 >= this_chip->ldm_bytes) {
        return false;
    }
    /* The last word of a get is marked, only to learn whether the core uses it. */
    struct checked_core *self = checked_core(this_core);
    const char *last = high - WORD_BYTES;
    if (!reads_end || bytes <= WORD_BYTES || (uintptr_t)high % WORD_BYTES || *marks_at(last) != MARK_REMOTE ||
        tag_at(last) != tag || self->remote.count) {
        return marks_are_clean(low, bytes, tag);
    }
    if (!marks_are_clean(low, bytes - WORD_BYTES, tag)) {
        return false;
    }
    overread_note_access(&self->transfers, &(struct checked_access){.address = last, .bytes = WORD_BYTES});
    marks_change(last, WORD_BYTES, 0, MARK_REMOTE);
    return true;
}

void swemu_check_unset(const struct swemu_variable *variable)
{
    if (this_core) {
        objects_report_unset(&checked_core(this_core)->objects, variable, CALLER_SITE());
    }
}

void swemu_check_escape(const char *pointer, const char *base)
{
    if (this_core && in_slots(base)) {
        objects_note_escape(&checked_core(this_core)->objects, pointer, base);
    }
}

void swemu_check_origin(const char *address, const char *base, size_t unused, unsigned flags)
{
    (void)unused;
    note_stack_pointer(__builtin_frame_address(0));
    if (this_core && !in_slots(address) && !main_memory_is_safe(address, 1, CALLER_SITE())) {
        main_memory_check(&(struct checked_access){
            .address = address, .bytes = 1, .transfer = true, .site = CALLER_SITE()});
    }
    if (this_core) {
        checked_core(this_core)->transfers.origins[in_slots(address)] =
            (struct pointer_origin){address, base, flags};
    }
}

void swemu_check_call(const void *function, const char *argument)
{
    enum coverage coverage =
        this_core ? coverage_check(function, CALLER_SITE(), this_core->number) : COVERAGE_CHECKED;
    if (coverage == COVERAGE_CHECKED) {
        return;
    }
    struct checked_core *self = checked_core(this_core);
    const struct ldm_object *object = is_own(argument) ? ldm_object_at(this_core, argument) : NULL;
    if (object) {
        marks_set_written(object->address, object->bytes, true);
    }
    if (coverage == COVERAGE_NONE) {
        coverage_set_unchecked(this_core, true);
        completion_retire_replied(&self->transfers);
    }
}

void swemu_check_allocated(const char *block, size_t bytes)
{
    if (!block || !bytes) {
        return;
    }
    block_add(block, bytes, CALLER_SITE());
    if (this_core) {
        history_forget(checked_core(this_core)->thread.history, block, bytes);
    } else {
        master_allocated(this_group ? &checked_group(this_group)->log : NULL, block, bytes);
    }
}

size_t swemu_check_freed(const char *block, enum swemu_freeing how, void (*release)(void *))
{
    if (!block) {
        return 0;
    }
    struct memory_block freed = block_remove(block);
    if (!freed.bytes) {
        quarantine_release(block);
        return 0;
    }
    freed.ended_at = CALLER_SITE();
    const struct checked_group *checked = this_core ? NULL : checked_group(this_group);
    if (checked && checked->state.running) {
        freed.beside_spawn = checked->state.spawns;
        log_master((struct master_entry){block, freed.bytes, freed.ended_at, MASTER_WRITES, 0});
    }
    /* The program's own operator delete must run when the program calls it. The library's ignores the size.
     */
    bool may_wait =
        how == SWEMU_FREED_BY_FREE || (how == SWEMU_FREED_BY_DELETE && !image_holds((const void *)release));
    return may_wait && quarantine_add(&freed, release);
}

/* The hooks of loads and stores, with their fast paths. */
#include "abi/check_hooks.h"

#include "check/dispatch.h"
#include "check/main_memory.h"
#include "check/transfer/overread.h"

static inline bool is_ordinary(const char *address, size_t bytes, unsigned flags)
{
    return this_core && !(flags & (SWEMU_ACCESS_VOLATILE | SWEMU_ACCESS_ATOMIC)) &&
           !(flags & SWEMU_ACCESS_ALIGNED && (uintptr_t)address & (bytes - 1)) &&
           bytes - 1 < this_chip->vector_bytes;
}

/* Whether a store to main memory has no more to do than to be recorded. */
static inline bool stores_simply(const struct checked_core *self, const char *address)
{
    return !self->transfers.word_count && !self->transfers.unpublished && address != self->thread.lock;
}

/* Comes after the access has been recorded. */
__attribute__((noinline)) static void move_window(struct swemu_window *window, const char *address,
                                                  size_t bytes, unsigned flags, site_t site, bool writes)
{
    struct checked_core *self = checked_core(this_core);
    if (!main_memory_is_safe(address, bytes, site) || (writes && !stores_simply(self, address))) {
        window->misses = 0;
        return;
    }
    race_move_window(&self->thread, window,
                     &(struct checked_access){
                         .address = address, .bytes = bytes, .flags = flags, .writes = writes, .site = site},
                     main_memory_safe_range(address, site));
}

__attribute__((noinline)) static ptrdiff_t load_anew(const char *address, const char *base, size_t bytes,
                                                     unsigned flags, const char *expression,
                                                     struct swemu_window *window, site_t site)
{
    ptrdiff_t detour = 0;
    bool is_plain = is_ordinary(address, bytes, flags) && !in_slots(address);
    if (!is_plain || !main_memory_is_safe(address, bytes, site) ||
        !race_record_quickly(&checked_core(this_core)->thread, address, bytes, site, 0)) {
        dispatch_note_stack(__builtin_frame_address(0));
        detour = dispatch_access(&(struct checked_access){.address = address,
                                                          .base = base,
                                                          .bytes = bytes,
                                                          .flags = flags,
                                                          .site = site,
                                                          .expression = expression,
                                                          .window = window});
    }
    if (is_plain && window && window_is_due(window)) {
        move_window(window, address, bytes, flags, site, false);
    }
    return detour;
}

ptrdiff_t swemu_check_load(const char *address, const char *base, size_t bytes, unsigned flags,
                           const char *expression, struct swemu_window *window)
{
    site_t site = CALLER_SITE();
    if (window && this_core &&
        (window_mark(window, address, bytes) || release_log_repeat(address, bytes, site, 0))) {
        return 0;
    }
    return load_anew(address, base, bytes, flags, expression, window, site);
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
    /* A vector's words go eight at a time. */
    typedef uint64_t eight_bytes __attribute__((aligned(1), may_alias));
    const uint64_t in_each_byte = UINT64_MAX / UINT8_MAX;
    size_t i = 0;
    for (; i + sizeof(eight_bytes) <= words; i += sizeof(eight_bytes)) {
        if (*(eight_bytes *)&marks[i] != in_each_byte * MARK_UNWRITTEN ||
            ~*(eight_bytes *)&clean[i + SWEMU_SHADOW_PLANE_BYTES] != in_each_byte * tag) {
            return false;
        }
        *(eight_bytes *)&marks[i] = 0;
        *(eight_bytes *)&clean[i] = in_each_byte * tag;
    }
    for (; i < words; i++) {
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
static ptrdiff_t store_copy(struct checked_access *store, const char *source)
{
    bool is_unwritten = this_core && is_in_own_slot(source) && store->bytes <= this_chip->ldm_bytes &&
                        marks_in(source, store->bytes) & MARK_UNWRITTEN;
    ptrdiff_t detour = dispatch_access(store);
    if (is_unwritten && !ranges_overlap(store->address, store->bytes, source, store->bytes)) {
        objects_copy_unwritten(&checked_core(this_core)->objects, store, source);
    }
    return detour;
}

static inline bool copies_unwritten(unsigned flags, uint64_t value)
{
    const char *source = (const char *)value;
    return flags & SWEMU_ACCESS_COPY && in_slots(source) && *marks_at(source) & MARK_UNWRITTEN;
}

/* The fast path for a store that a busy lock or counter repeats. */
static inline bool store_again(struct checked_core *self, const char *address, size_t bytes, unsigned flags,
                               site_t site)
{
    if (!release_log.count || flags & SWEMU_ACCESS_ATOMIC || !stores_simply(self, address)) {
        return false;
    }
    if (!(flags & SWEMU_ACCESS_VOLATILE)) {
        return release_log_repeat(address, bytes, site, ACCESS_WRITES);
    }
    int thread = self->thread.clock.now.thread;
    if (self->remote.disarmed || (self->hooks + 1) % HOOKS_BETWEEN_YIELDS == 0 ||
        !race_repeat_release(address, bytes, site,
                             race_flags_of_volatile_store(&race_history, thread, address))) {
        return false;
    }
    race_note_volatile_store(&race_history, thread);
    self->flag = address == self->flag ? NULL : self->flag;
    self->hooks++;
    return true;
}

__attribute__((noinline)) static ptrdiff_t store_anew(const char *address, const char *base, size_t bytes,
                                                      unsigned flags, uint64_t value, const char *expression,
                                                      struct swemu_window *window, site_t site)
{
    bool is_plain = is_ordinary(address, bytes, flags) && !copies_unwritten(flags, value);
    struct checked_core *self = is_plain ? checked_core(this_core) : NULL;
    if (is_plain && in_slots(address) && write_first(self, address, tag_in_flags(flags), bytes, site)) {
        return 0;
    }
    ptrdiff_t detour = 0;
    is_plain = is_plain && !in_slots(address);
    if (!is_plain || !stores_simply(self, address) || !main_memory_is_safe(address, bytes, site) ||
        !race_record_quickly(&self->thread, address, bytes, site, ACCESS_WRITES)) {
        dispatch_note_stack(__builtin_frame_address(0));
        bool copies = flags & SWEMU_ACCESS_COPY;
        detour = store_copy(&(struct checked_access){address,
                                                     base,
                                                     bytes,
                                                     flags,
                                                     true,
                                                     false,
                                                     site,
                                                     {copies ? CONTENT_COPY : CONTENT_DIGEST, value},
                                                     expression,
                                                     NULL},
                            copies ? (const char *)value : NULL);
    }
    if (is_plain && window && window_is_due(window)) {
        move_window(window, address, bytes, flags, site, true);
    }
    return detour;
}

ptrdiff_t swemu_check_store(const char *address, const char *base, size_t bytes, unsigned flags,
                            uint64_t value, const char *expression, struct swemu_window *window)
{
    site_t site = CALLER_SITE();
    if (this_core && !copies_unwritten(flags, value) &&
        ((window && window_mark(window, address, bytes)) ||
         store_again(checked_core(this_core), address, bytes, flags, site))) {
        return 0;
    }
    return store_anew(address, base, bytes, flags, value, expression, window, site);
}

ptrdiff_t swemu_check_fill(const char *address, const char *base, size_t bytes, unsigned flags, int value)
{
    dispatch_note_stack(__builtin_frame_address(0));
    return dispatch_access(&(struct checked_access){
        address, base, bytes, flags, true, false, CALLER_SITE(), {CONTENT_FILL, (uint8_t)value}, NULL, NULL});
}

ptrdiff_t swemu_check_copy(const char *address, const char *base, size_t bytes, unsigned flags,
                           const char *source, const char *source_base)
{
    site_t site = CALLER_SITE();
    dispatch_note_stack(__builtin_frame_address(0));
    struct checked_access load = {.address = source,
                                  .base = source_base,
                                  .bytes = bytes,
                                  .flags = SWEMU_ACCESS_COPY | tag_at(source_base) << SWEMU_ACCESS_TAG_SHIFT,
                                  .site = site};
    if (dispatch_access(&load)) {
        return 1;
    }
    return store_copy(
        &(struct checked_access){
            address, base, bytes, flags, true, false, site, {CONTENT_COPY, (uintptr_t)source}, NULL, NULL},
        source);
}

size_t swemu_check_is_clean(const char *low, const char *high, uint64_t pattern, size_t reads_end)
{
    uint8_t tag = (uint8_t)pattern;
    size_t bytes = (uintptr_t)high - (uintptr_t)low;
    if (!this_core || !is_in_own_slot(low) || bytes - 1 >= this_chip->ldm_bytes) {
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

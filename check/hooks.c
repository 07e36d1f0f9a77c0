#include "abi/check_hooks.h"

#include "check/agent.h"
#include "check/coverage.h"
#include "check/findings.h"
#include "check/race.h"
#include "check/wording.h"

/* A core gives way after a count of accesses, and not when a timer asks it to, so that runs repeat exactly.
 */
enum {
    HOOKS_BETWEEN_YIELDS = 1 << 20,
};

static bool is_own(const struct agent *agent, const char *address)
{
    return (uintptr_t)address - (uintptr_t)agent->core->slot < slots.stride_bytes;
}

static void access_shared(struct agent *agent, struct access *access)
{
    if (access->writes) {
        agent_publish(agent, false); /* any store may be to a flag */
        if (agent->flights.word_count) {
            flights_check_store(agent, access);
        }
        if (access->flags & SWEMU_ACCESS_ATOMIC) {
            agent_note_atomic(agent, access->address);
            master_catch_up(team_of(agent));
            race_update(agent->history, &agent->clock, access);
            return;
        }
        if (access->address == agent->lock) {
            access->flags |= SWEMU_ACCESS_ATOMIC;
            agent->lock = NULL;
        }
    }
    race_record(agent->history, &agent->clock, access);
}

/* Whether an access lies in the object that it is meant for, or in one that stray pointers lead to. */
static inline bool is_surely_inside(const struct agent *agent, const struct access *access)
{
    uint8_t tag = tag_at(access->address);
    return tag != TAG_NONE && access->bytes <= this_chip->ldm_bytes &&
           tag == tag_at(access->address + access->bytes - 1) &&
           (tag == tag_in_flags(access->flags) ||
            (!(access->flags & SWEMU_ACCESS_EXACT) && (agent->objects.strayed[tag] || !access->base)));
}

static void note_first_touch(struct agent *agent, const char *address, size_t bytes, site_t site, bool writes)
{
    touch_extend(&agent->claims.first_touches[tag_at(address)],
                 (struct touch){address, bytes, site, clock_stamp(&agent->clock), writes});
}

/* Returns the marks that the access met, or none if it went out of bounds. */
static unsigned access_ldm(struct agent *agent, struct access *access, int64_t enough)
{
    bool inside = is_surely_inside(agent, access);
    unsigned marks = inside ? marks_in(access->address, access->bytes) : 0;
    if (!inside || (marks && ((uintptr_t)access->address | access->bytes) % WORD_BYTES)) {
        if (!objects_check_bounds(agent, access) || access->bytes > slots.stride_bytes) {
            return 0;
        }
        marks = marks_in(access->address, access->bytes);
    }
    struct reply_word *word =
        marks & MARK_REPLY && !access->writes ? flights_word(agent, access->address) : NULL;
    if (word) {
        flights_see_reply(agent, word, enough, access->site);
    } else if (marks & (MARK_FLIGHT | MARK_REPLY)) {
        flights_check_ldm(agent, access, marks);
    }
    if (marks & MARK_CLAIM) {
        claims_check(agent, access);
    }
    if (marks & MARK_UNWRITTEN && access->writes) {
        marks_set_written(access->address, access->bytes, true);
    } else if (marks & MARK_UNWRITTEN) {
        objects_check_written(agent, access);
    }
    if (marks & MARK_UNWRITTEN) {
        note_first_touch(agent, access->address, access->bytes, access->site, access->writes);
    }
    return marks;
}

static bool means_ldm(const struct agent *agent, const struct access *access)
{
    return is_own(agent, access->address) ||
           (access->flags & SWEMU_ACCESS_EXACT && is_own(agent, access->base));
}

__attribute__((noinline)) static void access_any(struct access access)
{
    if (!access.bytes) {
        return;
    }
    if (!this_core) {
        master_log((struct master_entry){access.address, access.bytes, access.site,
                                         access.writes ? MASTER_WRITES : MASTER_READS, access.flags});
        return;
    }
    struct agent *agent = agent_of(this_core);
    /* `while (busy); busy = 1;` is no lock, which shows only if others get past the wait meanwhile. */
    bool takes_flag = access.writes && access.address == agent->flag;
    if (takes_flag) {
        agent->flag = NULL;
    }
    if (++agent->hooks % HOOKS_BETWEEN_YIELDS == 0 || access.flags & SWEMU_ACCESS_ATOMIC || takes_flag) {
        core_yield();
    }
    if (access.flags & SWEMU_ACCESS_ALIGNED && (uintptr_t)access.address % access.bytes) {
        objects_check_alignment(agent, &access);
    }
    bool ldm = means_ldm(agent, &access);
    unsigned marks = ldm ? access_ldm(agent, &access, INT64_MAX) : 0;
    if (!ldm || marks & MARK_SHARED) {
        access_shared(agent, &access);
    }
}

static struct access load_at(const char *address, const char *base, size_t bytes, unsigned flags, site_t site)
{
    return (struct access){.address = address, .base = base, .bytes = bytes, .flags = flags, .site = site};
}

static struct access store_at(const char *address, const char *base, size_t bytes, unsigned flags,
                              site_t site, struct content content)
{
    return (struct access){address, base, bytes, flags, true, false, site, content};
}

static inline bool is_ordinary(const char *address, size_t bytes, unsigned flags)
{
    return this_core && !(flags & (SWEMU_ACCESS_VOLATILE | SWEMU_ACCESS_ATOMIC)) &&
           !(flags & SWEMU_ACCESS_ALIGNED && (uintptr_t)address & (bytes - 1)) &&
           bytes - 1 < this_chip->vector_bytes;
}

void swemu_check_load(const char *address, const char *base, size_t bytes, unsigned flags)
{
    site_t site = CALLER_SITE();
    if (is_ordinary(address, bytes, flags) && !in_slots(address)) {
        struct agent *agent = agent_of(this_core);
        if (history_record_quickly(agent->history, &agent->clock, site, 0, (uintptr_t)address, bytes)) {
            return;
        }
    }
    access_any(load_at(address, base, bytes, flags, site));
}

/* The first store to each word of a buffer comes here. */
static inline bool write_first(struct agent *agent, const char *address, uint8_t tag, size_t bytes,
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
    note_first_touch(agent, address, bytes, site, true);
    return true;
}

/* A copy of unwritten bytes is unwritten too. */
static void copy(struct access store, const char *source)
{
    bool is_unwritten = this_core && is_own(agent_of(this_core), source) &&
                        store.bytes <= this_chip->ldm_bytes && marks_in(source, store.bytes) & MARK_UNWRITTEN;
    access_any(store);
    if (is_unwritten && !ranges_overlap(store.address, store.bytes, source, store.bytes)) {
        objects_copy_unwritten(agent_of(this_core), &store, source);
    }
}

void swemu_check_store(const char *address, const char *base, size_t bytes, unsigned flags, uint64_t value)
{
    site_t site = CALLER_SITE();
    const char *source = flags & SWEMU_ACCESS_COPY ? (const char *)value : NULL;
    if (is_ordinary(address, bytes, flags) && !(in_slots(source) && *marks_at(source) & MARK_UNWRITTEN)) {
        struct agent *agent = agent_of(this_core);
        if (in_slots(address)
                ? write_first(agent, address, tag_in_flags(flags), bytes, site)
                : !agent->flights.word_count && !agent->flights.unpublished && address != agent->lock &&
                      history_record_quickly(agent->history, &agent->clock, site, DEED_WRITES,
                                             (uintptr_t)address, bytes)) {
            return;
        }
    }
    copy(store_at(address, base, bytes, flags, site,
                  (struct content){source ? CONTENT_COPY : CONTENT_DIGEST, value}),
         source);
}

void swemu_check_fill(const char *address, const char *base, size_t bytes, unsigned flags, int value)
{
    access_any(
        store_at(address, base, bytes, flags, CALLER_SITE(), (struct content){CONTENT_FILL, (uint8_t)value}));
}

void swemu_check_copy(const char *address, const char *base, size_t bytes, unsigned flags, const char *source,
                      const char *source_base)
{
    site_t site = CALLER_SITE();
    access_any(load_at(source, source_base, bytes,
                       SWEMU_ACCESS_COPY | tag_at(source_base) << SWEMU_ACCESS_TAG_SHIFT, site));
    copy(store_at(address, base, bytes, flags, site, (struct content){CONTENT_COPY, (uintptr_t)source}),
         source);
}

static void report_bare_wait(const struct agent *agent, const struct access *access)
{
    bool works = access->flags & SWEMU_ACCESS_UNOPTIMISED;
    struct finding *finding =
        findings_open_as(KIND_DMA_WAIT_NOT_VOLATILE, works ? SEVERITY_WARNING : SEVERITY_ERROR, NULL,
                         access->site, agent->core->number);
    if (finding) {
        struct words name = wording_object(access->address);
        const struct ldm_object *object = ldm_object_at(agent->core, access->address);
        if (object) {
            wording_note_object(finding, object);
        }
        finding_help(finding, "declare it volatile, or wait with dma_wait");
        findings_file(finding, "this loop waits on %s, which is not volatile: %s", name.text,
                      works ? "it works only without optimisation" : "the machine's compiler reads it once");
    }
}

static void poll_ldm(struct agent *agent, struct access *access, int64_t enough)
{
    struct flights *flights = &agent->flights;
    bool waits = access->flags & SWEMU_ACCESS_WAIT;
    if (*marks_at(access->address) & MARK_REPLY) {
        if (access->flags & SWEMU_ACCESS_BARE) {
            report_bare_wait(agent, access);
        }
    } else {
        master_catch_up(team_of(agent));
        if (waits && flights->word_count) {
            flights->idle_word = access->address;
            flights->idle_site = access->site;
            flights->idle_serial = clock_new_serial();
        }
    }
    if (access_ldm(agent, access, enough) & MARK_SHARED) {
        history_learn(agent->history, &agent->clock, access->address);
    }
    if (flights->landed) {
        flights_see_flag(agent, access->address, waits);
    }
}

void swemu_check_poll(const char *address, const char *base, size_t bytes, unsigned flags, int64_t enough)
{
    site_t site = CALLER_SITE();
    if (!this_core) {
        master_log((struct master_entry){address, bytes, site, MASTER_POLLS, flags});
        return;
    }
    struct agent *agent = agent_of(this_core);
    struct access access = load_at(address, base, bytes, flags, site);
    if (means_ldm(agent, &access)) {
        poll_ldm(agent, &access, enough);
    } else {
        master_catch_up(team_of(agent));
        history_learn(agent->history, &agent->clock, address);
        agent->flag = flags & SWEMU_ACCESS_WAIT ? address : agent->flag;
    }
    if (++agent->hooks % HOOKS_BETWEEN_YIELDS == 0) {
        core_yield();
    }
}

void swemu_check_unset(const struct swemu_variable *variable)
{
    if (this_core) {
        objects_report_unset(agent_of(this_core), variable, CALLER_SITE());
    }
}

void swemu_check_escape(const char *pointer, const char *base)
{
    if (this_core && in_slots(base)) {
        objects_note_escape(agent_of(this_core), pointer, base);
    }
}

void swemu_check_origin(const char *address, const char *base, size_t unused, unsigned flags)
{
    (void)unused;
    if (this_core) {
        agent_of(this_core)->flights.aims[in_slots(address)] = (struct aim){address, base, flags};
    }
}

void swemu_check_call(const void *function, const char *argument)
{
    enum coverage coverage =
        this_core ? coverage_check(function, CALLER_SITE(), this_core->number) : COVERAGE_OBSERVED;
    if (coverage == COVERAGE_OBSERVED) {
        return;
    }
    struct agent *agent = agent_of(this_core);
    const struct ldm_object *object = is_own(agent, argument) ? ldm_object_at(this_core, argument) : NULL;
    if (object) {
        marks_set_written(object->address, object->bytes, true);
    }
    if (coverage == COVERAGE_NONE) {
        agent->blind = true;
        flights_retire_replied(agent);
    }
}

void swemu_check_allocated(const char *block, size_t bytes)
{
    if (!block || !bytes) {
        return;
    }
    block_add(block, bytes, CALLER_SITE());
    if (this_core) {
        history_forget(agent_of(this_core)->history, block, bytes);
    } else {
        master_log((struct master_entry){block, bytes, NULL, MASTER_ALLOCATES, 0});
    }
}

void swemu_check_freed(const char *block)
{
    size_t bytes = block ? block_remove(block) : 0;
    if (bytes && !this_core) {
        master_log((struct master_entry){block, bytes, CALLER_SITE(), MASTER_WRITES, 0});
    }
}

#include "check/race/window.h"

#include "check/race/quiet.h"

#include <string.h>

enum {
    MOST_GROWTH = 6,
    STREAM_GROWTH = 3,       /* a stream gains nothing from more, and its marks stay in the host's cache */
    FEW_RUNS = 4,            /* so many runs of loads are recorded at once, and more become a read set */
    STATES_PER_MISS = 4,     /* looking at so many costs about as much as a hook */
    SKIPPED_ELEMENTS = 4096, /* on each side of a load that has been reported */
};

_Static_assert(WINDOW_LEAST_ELEMENTS << 2 * MOST_GROWTH <= SWEMU_RING_MARKS, "a window must fit its ring");

/* A ring is all zeros unless a window has it. */
static struct ring {
    struct swemu_window *window;
    struct shared_access access; /* without a site if the marks are not to be recorded */
    const char *start;
    size_t element_bytes;
    unsigned position; /* in open_rings */
} rings[MARK_RINGS + 1];

uint16_t window_generation;
unsigned window_open_count;
static uint16_t open_rings[MARK_RINGS];

/* How a window was used. */
struct usage {
    size_t runs;  /* of marked elements; it is not counted far beyond FEW_RUNS */
    size_t span;  /* from the first marked element to the last */
    size_t marks; /* in the runs that were counted */
};

/* The first byte with that value, or `end`. */
static const uint8_t *find(const uint8_t *from, const uint8_t *end, uint8_t value)
{
    const uint8_t *found = memchr(from, value, end - from);
    return found ? found : end;
}

/* The first and the last of the marks are set. */
static void record_marks(struct access_history *history, const struct ring *ring, const uint8_t *marks,
                         size_t count, const char *address, struct usage *usage)
{
    const uint8_t *end = marks + count;
    size_t bytes = ring->element_bytes;
    size_t runs = 0;
    for (const uint8_t *run = marks, *gap; run < end && runs <= FEW_RUNS; run = find(gap, end, 1)) {
        gap = find(run, end, 0);
        usage->marks += (size_t)(gap - run);
        runs++;
    }
    usage->runs += runs;
    if (runs > FEW_RUNS && !(ring->access.flags & ACCESS_WRITES)) {
        history_defer_reads(history, &ring->access, (struct address_range){address, address + count * bytes},
                            bytes, marks);
        return;
    }
    for (const uint8_t *run = marks, *gap; run < end; run = find(gap, end, 1)) {
        gap = runs == 1 ? end : find(run, end, 0);
        history_record(history, &ring->access, address + (size_t)(run - marks) * bytes,
                       (size_t)(gap - run) * bytes);
    }
}

/* Records and clears the marks of `count` elements from the window's `skipped` on, which do not wrap. */
static void take_marks(struct access_history *history, const struct ring *ring, size_t skipped, size_t count,
                       struct usage *usage)
{
    uint8_t *marks = marks_ring(ring->window->ring) + (ring->window->first + skipped) % SWEMU_RING_MARKS;
    uint8_t *first = memchr(marks, 1, count);
    if (first) {
        size_t span = (size_t)((uint8_t *)memrchr(marks, 1, count) + 1 - first);
        const char *address = ring->start + (skipped + (size_t)(first - marks)) * ring->element_bytes;
        if (ring->access.site) {
            record_marks(history, ring, first, span, address, usage);
        }
        usage->span += span;
        memset(first, 0, span);
    }
}

static struct usage close_window(struct access_history *history, struct swemu_window *window)
{
    struct ring *ring = &rings[window->ring];
    struct usage usage = {0};
    size_t before_wrap = SWEMU_RING_MARKS - window->first % SWEMU_RING_MARKS;
    before_wrap = before_wrap < window->count ? before_wrap : window->count;
    take_marks(history, ring, 0, before_wrap, &usage);
    take_marks(history, ring, before_wrap, window->count - before_wrap, &usage);
    vector_clock_unref(ring->access.timestamp.vector);
    window->count = 0;
    ring->window = NULL;
    open_rings[ring->position] = open_rings[--window_open_count];
    rings[open_rings[ring->position]].position = ring->position;
    return usage;
}

void windows_close_open(struct access_history *history)
{
    while (window_open_count) {
        struct swemu_window *window = rings[open_rings[window_open_count - 1]].window;
        /* The next core is likely to need as large a window as this one did. */
        size_t span = close_window(history, window).span;
        window->growth -= window->growth > 0 && span < window_elements(window) / 16;
    }
}

/* Returns 0 if there is none. */
static unsigned take_ring(struct access_history *history, unsigned flags)
{
    unsigned number = (flags & SWEMU_ACCESS_RING) >> SWEMU_ACCESS_RING_SHIFT;
    if (number && rings[number].window) {
        close_window(history, rings[number].window);
    }
    for (unsigned spare = SWEMU_INLINE_RINGS + 1; !number && spare <= MARK_RINGS; spare++) {
        number = rings[spare].window ? 0 : spare;
    }
    return number;
}

static struct address_range within_reach(struct address_range bounds, const char *address, size_t below,
                                         size_t above)
{
    bounds.start = (uintptr_t)address - (uintptr_t)bounds.start > below ? address - below : bounds.start;
    bounds.end = (uintptr_t)bounds.end - (uintptr_t)address > above ? address + above : bounds.end;
    return bounds;
}

/* Returns false if the bounds do not hold the access. */
static bool open_window(struct swemu_window *window, unsigned number, const struct shared_access *shared,
                        const struct checked_access *access, struct address_range bounds)
{
    size_t before = (size_t)(access->address - bounds.start) / access->bytes;
    size_t after = (size_t)(bounds.end - access->address) / access->bytes;
    if (!after) {
        return false;
    }
    rings[number] = (struct ring){window, *shared, access->address - before * access->bytes, access->bytes,
                                  window_open_count};
    open_rings[window_open_count++] = (uint16_t)number;
    window->ring = number;
    window->first = window_element_at(rings[number].start, access->bytes);
    window->count = before + after;
    return true;
}

void window_move(struct swemu_window *window, struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access, struct address_range bounds)
{
    const char *address = access->address;
    bool goes_up = window_element_at(address, access->bytes) >= window->first;
    bool is_stream = false;
    window->misses = 0;
    if (window->count) {
        struct usage usage = close_window(history, window);
        is_stream = usage.runs <= 2 && usage.marks >= WINDOW_MISSES; /* the end of the ring may cut its run */
        window->growth += window->growth < (is_stream ? STREAM_GROWTH : MOST_GROWTH);
    }
    unsigned number = take_ring(history, access->flags);
    if (!number) {
        return;
    }

    /* A stream gets nearly all of the window ahead of it. */
    size_t eighth = window_elements(window) / 8 * access->bytes;
    size_t below = (!is_stream ? 4 : goes_up ? 1 : 7) * eighth;
    bounds = within_reach(bounds, address, below, 8 * eighth - below);
    clock_epoch(clock);
    struct shared_access shared = {.site = access->site,
                                   .timestamp = clock->now,
                                   .flags = access->writes ? ACCESS_WRITES : 0,
                                   .serial = clock->now.vector->serial};
    window->misses = -(int32_t)(quiet_narrow(history, &shared, address, &bounds) / STATES_PER_MISS);
    if (open_window(window, number, &shared, access, bounds)) {
        vector_clock_ref(shared.timestamp.vector);
    }
}

bool window_skip(struct swemu_window *window, struct access_history *history,
                 const struct checked_access *load, struct address_range bounds)
{
    window->misses = 0;
    if (window->count) {
        close_window(history, window);
    }
    unsigned number = take_ring(history, load->flags);
    size_t reach = SKIPPED_ELEMENTS * load->bytes;
    return number && open_window(window, number, &(struct shared_access){0}, load,
                                 within_reach(bounds, load->address, reach, reach));
}

/* Makes loops over main memory cheap. When one load or store of the running core keeps calling its hook, its
 * window is opened over the bytes nearby in which it can cause no report. Its accesses there only set marks,
 * which go into the history when the window is closed. That loses nothing, as long as the windows are closed
 * before the core releases its clock, and before anybody else's accesses are recorded. */
#ifndef SWEMU_CHECK_RACE_WINDOW_H
#define SWEMU_CHECK_RACE_WINDOW_H

#include "check/race/history.h"
#include "check/shadow/marks.h"

enum {
    /* Opening a window costs about as much as this many hooks, and one more for each so many elements. */
    WINDOW_MISSES = 16,
    WINDOW_ELEMENTS_PER_MISS = 512,
    WINDOW_LEAST_ELEMENTS = 512,
};

/* A window's count of misses starts afresh when this changes. */
extern uint16_t window_generation;
extern unsigned window_open_count;

static inline uint64_t window_element_at(const char *address, size_t bytes)
{
    unsigned shift = __builtin_ctzll(bytes);
    return (uintptr_t)address >> shift | (uintptr_t)address << (-shift % 64);
}

/* What compiled code does in line. Returns false if the access is not in the window. */
static inline bool window_mark(const struct swemu_window *window, const char *address, size_t bytes)
{
    if (!window->count) {
        return false;
    }
    uint64_t element = window_element_at(address, bytes);
    if (element - window->first >= window->count) {
        return false;
    }
    marks_ring(window->ring)[element % SWEMU_RING_MARKS] = 1;
    return true;
}

static inline size_t window_elements(const struct swemu_window *window)
{
    return (size_t)WINDOW_LEAST_ELEMENTS << 2 * window->growth;
}

/* Counts an access outside the window, and returns whether the window should be moved to it. */
static inline bool window_is_due(struct swemu_window *window)
{
    if (window->generation != window_generation) {
        window->generation = window_generation;
        window->misses = window->misses < 0 ? window->misses : 0;
    }
    return ++window->misses >= WINDOW_MISSES &&
           (!window->count || (size_t)window->misses >= window_elements(window) / WINDOW_ELEMENTS_PER_MISS);
}

/* Opens the window around a plain access that has been recorded, within `bounds`. */
void window_move(struct swemu_window *window, struct access_history *history, struct thread_clock *clock,
                 const struct checked_access *access, struct address_range bounds);

/* Opens the window around a load that has been reported, within `bounds`. Its marks are thrown away. Returns
 * false if it could not. */
bool window_skip(struct swemu_window *window, struct access_history *history,
                 const struct checked_access *load, struct address_range bounds);

void windows_close_open(struct access_history *history);

static inline void windows_close(struct access_history *history)
{
    window_generation++;
    if (window_open_count) {
        windows_close_open(history);
    }
}

#endif

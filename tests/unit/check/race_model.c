/* The race detector on seeded random traces, against a naive model. The model gives each access a tick of its
 * own, copies whole vector clocks, and keeps for every byte its last write and each thread's last read since.
 * Neither of them touches the memory that a trace accesses. */
#include "abi/check_hooks.h"
#include "check/base/gaps.h"
#include "check/race/race.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum {
    BYTES = 3 * SHADOW_PAGE_BYTES,
    LOCKS = 3,
    TRACES = 60,
    OPERATIONS = 1500,
    ALL_THREADS = 2 * THREADS, /* two core groups */
};

struct model_clock {
    int ticks[ALL_THREADS];
};

static struct model_byte {
    site_t write_site;
    int writer;
    int write_tick;
    int read_ticks[ALL_THREADS];
} model[BYTES];
static struct model_clock model_clocks[ALL_THREADS], model_locks[LOCKS], model_message;

static struct access_history history;
static struct thread_clock clocks[ALL_THREADS];
static struct timestamp message; /* sent some time ago, and received by whoever comes next */

/* The bytes lie on both sides of a border between two tables of the shadow map. */
static const char *const memory = (const char *)((UINT64_C(5) << SHADOW_TABLE_SHIFT) - SHADOW_PAGE_BYTES);

static int thread_count, started_threads;
static bool may_miss; /* the history is so small that it forgets */
static int misses;
static int site_count; /* 0: every access has a site of its own */
static unsigned reported_sites[ALL_THREADS];
static int reports, racy_accesses, ordered_accesses, marked_accesses, deferred_sweeps, logged_releases;

static int below(int limit)
{
    return (int)(lrand48() % limit);
}

static void model_join(struct model_clock *into, const struct model_clock *from)
{
    for (int i = 0; i < ALL_THREADS; i++) {
        into->ticks[i] = from->ticks[i] > into->ticks[i] ? from->ticks[i] : into->ticks[i];
    }
}

static bool write_is_unordered(const struct model_byte *byte, int thread)
{
    return byte->write_tick > model_clocks[thread].ticks[byte->writer];
}

static bool read_is_unordered(const struct model_byte *byte, int reader, int thread)
{
    return byte->read_ticks[reader] > model_clocks[thread].ticks[reader];
}

/* Every report must name a byte and a thread that race in the model. */
static void check_report(struct access_history *unused, const struct shared_access *access,
                         const struct shadow_state *earlier, const char *address, bool same_value)
{
    assert_in_range(address - memory, 0, BYTES - 1);
    const struct model_byte *byte = &model[address - memory];
    if (earlier->flags & ACCESS_WRITES) {
        assert_int_equal(earlier->thread, byte->writer);
        assert_true(write_is_unordered(byte, access->timestamp.thread));
    } else {
        assert_true(access->flags & ACCESS_WRITES);
        assert_true(read_is_unordered(byte, earlier->thread, access->timestamp.thread));
    }
    reports++;
}

/* Returns whether the access races. */
static bool model_access(int thread, int offset, int bytes, bool writes, site_t site)
{
    int tick = ++model_clocks[thread].ticks[thread];
    bool races = false;
    bool follows_other = false;
    for (struct model_byte *byte = &model[offset]; byte < &model[offset + bytes]; byte++) {
        races |= write_is_unordered(byte, thread);
        follows_other |= byte->write_tick && byte->writer != thread;
        for (int reader = 0; writes && reader < thread_count; reader++) {
            races |= read_is_unordered(byte, reader, thread);
        }
        if (writes) {
            *byte = (struct model_byte){site, thread, tick};
        } else {
            byte->read_ticks[thread] = tick;
        }
    }
    racy_accesses += races;
    ordered_accesses += follows_other && !races;
    return races;
}

static uintptr_t last_site;

/* As the listener does before every other event. */
static void settle(void)
{
    race_settle(&history);
}

/* An access may still be in the log of releases when the same thread makes the next. */
static void run_as(int thread)
{
    static int running;
    if (thread != running) {
        settle();
    }
    running = thread;
}

static void access_both(int thread, int offset, int bytes, bool writes)
{
    run_as(thread);
    uintptr_t number = site_count ? 1 + (uintptr_t)below(site_count) : ++last_site;
    site_t site = (site_t)number;
    reports = 0;
    race_record(
        &history, &clocks[thread],
        &(struct checked_access){.address = memory + offset, .bytes = bytes, .writes = writes, .site = site});
    bool races = model_access(thread, offset, bytes, writes, site);

    /* The detector need not report a site twice in one epoch of a thread. */
    unsigned bit = site_count ? 1U << number : 0;
    if (may_miss) {
        assert_true(races || !reports);
        misses += races && !reports;
        return;
    }
    if (!(reported_sites[thread] & bit)) {
        assert_int_equal(reports > 0, races);
    }
    reported_sites[thread] |= reports ? bit : 0;
    int probe = below(2) ? below(BYTES) : offset + below(bytes);
    assert_ptr_equal(history_last_write(&history, memory + probe)->site, model[probe].write_site);
}

/* Single bytes, aligned words and vectors, ragged ranges, and whole pages. */
static void access_at_random(int thread)
{
    int shape = below(20);
    int bytes = shape < 12 ? 1 << below(6) : shape < 18 ? 1 + below(70) : SHADOW_PAGE_BYTES;
    int offset = below(2) ? below(BYTES - bytes + 1) : SHADOW_PAGE_BYTES - 32 + below(64);
    offset -= shape < 12 || shape == 19 ? offset % bytes : 0;
    access_both(thread, offset, bytes, below(3) == 0);
}

/* A loop's load or store, as the hook takes it: mostly marks in a window, which nothing may report. */
static void sweep(int thread)
{
    static struct swemu_window windows[8];
    static unsigned sweeps;
    run_as(thread);
    struct swemu_window *window = &windows[sweeps++ % 8];
    int bytes = 1 << below(5), stride = below(4) * bytes, offset = below(BYTES / bytes) * bytes;
    bool writes = below(4) == 0;
    site_t site = (site_t)(1000 + ++last_site);
    bool races = false;
    reports = 0;
    for (int left = 20 + below(100); left > 0; left--) {
        offset = stride ? (offset + stride) % BYTES : below(BYTES / bytes) * bytes;
        struct checked_access access = {
            .address = memory + offset, .bytes = bytes, .writes = writes, .site = site};
        if (window_mark(window, access.address, bytes)) {
            assert_true(!model_access(thread, offset, bytes, writes, site) || may_miss);
            marked_accesses++;
            continue;
        }
        race_record(&history, &clocks[thread], &access);
        races |= model_access(thread, offset, bytes, writes, site);
        if (window_is_due(window)) {
            release_log_settle();
            window_move(window, &history, &clocks[thread], &access,
                        (struct address_range){memory, memory + BYTES});
        }
    }
    assert_true(may_miss ? races || !reports : races == (reports > 0));
    settle();
    deferred_sweeps += history.read_sets.count > 0;
}

static void send(int thread)
{
    settle();
    vector_clock_unref(message.vector);
    message = clock_release(&clocks[thread]);
    model_message = model_clocks[thread];
    reported_sites[thread] = 0;
}

static void receive(int thread)
{
    settle();
    clock_acquire(&clocks[thread], message);
    model_join(&model_clocks[thread], &model_message);
}

static void update_atomically(int thread, int lock)
{
    run_as(thread);
    race_update(&history, &clocks[thread],
                &(struct checked_access){.address = memory + BYTES + lock * sizeof(long),
                                         .bytes = sizeof(long),
                                         .flags = SWEMU_ACCESS_ATOMIC,
                                         .writes = true,
                                         .site = &model_locks[lock]});
    model_join(&model_clocks[thread], &model_locks[lock]);
    model_locks[lock] = model_clocks[thread];
    logged_releases += release_log.count > 0;
    reported_sites[thread] = release_log.count ? reported_sites[thread] : 0;
}

/* Of every thread but `absent`, which may be -1. */
static void barrier(int absent)
{
    settle();
    struct thread_clock *members[ALL_THREADS];
    struct model_clock all = {{0}};
    int count = 0;
    for (int thread = 0; thread < thread_count; thread++) {
        if (thread != absent) {
            members[count++] = &clocks[thread];
            model_join(&all, &model_clocks[thread]);
        }
    }
    clock_barrier(members, count);
    for (int i = 0; i < count; i++) {
        model_clocks[members[i] - clocks] = all;
        reported_sites[members[i] - clocks] = 0;
    }
}

/* More unordered reads of one word than the detector keeps. The write must still find the absent reader. */
static void read_many_times_then_write(int writer)
{
    int offset = below(BYTES - 4);
    for (int i = 0; i < 3 * ALL_THREADS; i++) {
        int reader = below(thread_count);
        access_both(reader, offset, 4, false);
        send(reader);
    }
    barrier(below(thread_count));
    access_both(writer, offset, 4, true);
}

/* One thread takes locks again and again, with no other in between. */
static void lock_many_times(int thread)
{
    for (int left = below(4) ? below(12) : 400, locks = 1 + below(LOCKS); left > 0; left--) {
        if (below(2)) {
            update_atomically(thread, below(locks));
        } else {
            access_at_random(thread);
        }
    }
}

static void forget(void)
{
    settle();
    int bytes = 1 + below(2 * SHADOW_PAGE_BYTES);
    int offset = below(BYTES - bytes);
    history_forget(&history, memory + offset, bytes);
    memset(&model[offset], 0, bytes * sizeof *model);
}

static void run_trace(int seed)
{
    srand48(seed);
    thread_count = seed % 3 ? 2 + below(4) : started_threads;
    settle();
    history_clear(&history);
    memset(model, 0, sizeof model);
    barrier(-1);
    send(0);
    for (int i = 0, thread = 0; i < OPERATIONS; i++) {
        thread = below(4) ? thread : below(thread_count);
        int choice = below(200);
        if (choice < 128) {
            access_at_random(thread);
        } else if (choice < 138) {
            sweep(thread);
        } else if (choice < 140) {
            lock_many_times(thread);
        } else if (choice < 152) {
            send(thread);
        } else if (choice < 168) {
            receive(thread);
        } else if (choice < 186) {
            update_atomically(thread, below(LOCKS));
        } else if (choice < 196) {
            barrier(below(2) ? -1 : below(thread_count));
        } else if (choice < 198) {
            history.collect_at = 0; /* the next access collects garbage */
        } else if (choice < 199) {
            forget();
        } else {
            read_many_times_then_write(thread);
        }
    }
}

static void run_traces(int sites)
{
    site_count = sites;
    racy_accesses = ordered_accesses = marked_accesses = deferred_sweeps = logged_releases = 0;
    for (int seed = 1; seed <= TRACES; seed++) {
        run_trace(seed);
    }
    assert_true(racy_accesses > 10000);
    assert_true(ordered_accesses > 10000);
    assert_true(marked_accesses > 10000);
    assert_true(deferred_sweeps > 100);
    assert_true(logged_releases > 1000);
}

static void reports_exactly_the_races(void **unused)
{
    run_traces(0);
}

/* With few sites, accesses take the cached transitions and the inline path. */
static void agrees_when_sites_repeat(void **unused)
{
    run_traces(2);
}

static void start_threads(int count)
{
    for (; started_threads < count; started_threads++) {
        clock_start(&clocks[started_threads], started_threads);
    }
}

/* The vectors that are in use become wider. */
static void agrees_with_a_second_group(void **unused)
{
    start_threads(ALL_THREADS);
    run_traces(0);
}

static void reports_no_false_race_when_it_forgets(void **unused)
{
    size_t most_states = history.most_states;
    history.most_states = 40;
    may_miss = true;
    run_traces(0);
    assert_true(misses > 0);
    assert_non_null(gaps_text());
    may_miss = false;
    history.most_states = most_states;
}

/* One thread accesses each byte from a site of its own. Then a load opens a window there. Returns after how
 * many misses that window may move again. */
static int misses_after_scan(const char *bytes, bool writes)
{
    for (uintptr_t i = 0; i < BYTES; i++) {
        race_record(&history, &clocks[0],
                    &(struct checked_access){
                        .address = bytes + i, .bytes = 1, .writes = writes, .site = (site_t)(i + 1)});
    }
    struct swemu_window window = {0};
    window_move(&window, &history, &clocks[0],
                &(struct checked_access){.address = bytes + BYTES / 2, .bytes = 8, .site = (site_t)&window},
                (struct address_range){bytes, bytes + BYTES});
    assert_true(window.count > BYTES / 8 / 2);
    settle();
    int count = 1;
    while (!window_is_due(&window)) {
        count++;
    }
    return count;
}

/* A load that jumps between two arrays must not scan the shadow of one at every jump. */
static void scans_are_paid_for_by_misses(void **unused)
{
    settle();
    history_clear(&history);
    assert_true(misses_after_scan(memory, true) > BYTES / 16);
    for (int shift = 12; shift < 40; shift++) {
        assert_int_equal(misses_after_scan(memory + (UINT64_C(1) << shift), false), WINDOW_MISSES);
    }
    history_clear(&history);
    assert_int_equal(misses_after_scan(memory, false), WINDOW_MISSES);
}

static int stale_reads;

static void count_stale(const struct shared_access *read, const struct shadow_state *write,
                        const char *address, bool is_unflushed)
{
    stale_reads++;
}

/* Cores take turns on one word, with a barrier after each step. In the model each has a write-back cache that
 * never evicts. A read that the detector calls stale must be so there, and it must find each read that misses
 * the last write because its writer has not flushed. */
static void stale_reads_are_stale_in_a_cache(void **unused)
{
    enum {
        CORES = 3
    };
    struct {
        bool has_copy, is_dirty;
        int value;
    } caches[CORES] = {{0}};
    int latest = 0, writer = 0, old_copies = 0;
    srand48(1);
    settle();
    history_clear(&history);
    history.stale = count_stale;
    thread_count = CORES;
    for (uintptr_t step = 1; step < 20000; step++) {
        int core = below(CORES), choice = below(3);
        struct checked_access access = {
            .address = memory, .bytes = 4, .writes = choice == 0, .site = (site_t)step};
        stale_reads = 0;
        if (choice == 2) {
            history_flush(&history, &clocks[core]);
            caches[core].has_copy = caches[core].is_dirty = false;
        } else if (access.writes) {
            race_record(&history, &clocks[core], &access);
            caches[core].has_copy = caches[core].is_dirty = true;
            caches[core].value = ++latest;
            writer = core;
        } else {
            race_record(&history, &clocks[core], &access);
            bool is_unflushed = writer != core && caches[writer].is_dirty;
            bool is_old = caches[core].has_copy && caches[core].value != latest;
            assert_true(stale_reads ? is_unflushed || is_old : !is_unflushed);
            old_copies += stale_reads && !is_unflushed;
            if (!caches[core].has_copy) {
                caches[core].has_copy = true;
                caches[core].value = is_unflushed ? -1 : latest;
            }
        }
        barrier(-1);
    }
    assert_true(old_copies > 50);
    history.stale = NULL;
}

int main(void)
{
    history.conflict = check_report;
    history_start(&history);
    marks_start();
    start_threads(THREADS);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reports_exactly_the_races),
        cmocka_unit_test(agrees_when_sites_repeat),
        cmocka_unit_test(agrees_with_a_second_group),
        cmocka_unit_test(reports_no_false_race_when_it_forgets),
        cmocka_unit_test(scans_are_paid_for_by_misses),
        cmocka_unit_test(stale_reads_are_stale_in_a_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

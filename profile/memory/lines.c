#include "profile/memory/lines.h"

#include "abi/hooks.h"
#include "abi/profile_hooks.h"
#include "engine/core.h"
#include "engine/host/image.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    PAGE_LINES = 4096 / NUMBERED_LINE_BYTES,
    MOST_STACK_LINES = 1 << 25,
    POOL_BYTES = 1 << 20,
    RECYCLED_SIZES = 61,
};

_Atomic(struct chunk *) *line_regions;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* for all changes */
static _Thread_local bool is_changing;                    /* a signal's handler must not wait for it */
static struct block *spare_blocks;
static uintptr_t heap_start, stack_end;
static _Atomic(void (*)(uintptr_t, size_t)) report_change;

/* The master and the slaves count apart, so that their order in time makes no difference. */
static uint64_t next_numbers[2] = {2, UINT64_C(1) << 60};

/* The machine's malloc gives a freed block out again, while it is still in the cache. */
static struct recycled {
    uintptr_t lines;
    uint64_t first_number;
} recycled[RECYCLED_SIZES];

/* ---- The table ---- */

/* Zeroed memory that lasts for good. It does not come from malloc, since malloc's wrapper calls this file. */
static void *take_memory(size_t bytes)
{
    static char *pool;
    static size_t left_bytes;
    if (bytes > left_bytes) {
        left_bytes = MAX(bytes, POOL_BYTES);
        pool = mmap(NULL, left_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    if (pool == MAP_FAILED) {
        fputs("swemu: error: the host has no memory left for the profile\n", stderr);
        _exit(EXIT_FAILURE);
    }
    left_bytes -= bytes;
    return pool + left_bytes;
}

static struct chunk *chunk_for(uintptr_t host_line)
{
    _Atomic(struct chunk *) *region = &line_regions[host_line / REGION_LINES % REGIONS];
    if (!LOAD_RELAXED(*region)) {
        atomic_store_explicit(region, take_memory(REGION_CHUNKS * sizeof(struct chunk)),
                              memory_order_release);
    }
    return &LOAD_RELAXED(*region)[host_line / CHUNK_LINES % REGION_CHUNKS];
}

static void divide(struct chunk *chunk)
{
    _Atomic(struct block *) *each = take_memory(CHUNK_LINES * sizeof *each);
    for (int i = 0; i < CHUNK_LINES; i++) {
        STORE_RELAXED(each[i], LOAD_RELAXED(chunk->whole));
    }
    atomic_store_explicit(&chunk->each, each, memory_order_release);
}

static void release(struct block *block);

/* With a block, the entry becomes its own, unless the block is a page that merely fills a gap. An allocation
 * that was there has been freed unseen. Without a block, the entry is cleared if it is `old`'s. */
static void set_entry(_Atomic(struct block *) *entry, struct block *block, const struct block *old)
{
    struct block *there = LOAD_RELAXED(*entry);
    if (block && block->is_allocation && there && there->is_allocation) {
        release(there);
    }
    if (block ? block->is_allocation || !there : there == old) {
        atomic_store_explicit(entry, block, memory_order_release);
    }
}

static void set_entries(const struct block *range, struct block *block)
{
    uintptr_t end = range->first_host_line + range->lines;
    for (uintptr_t line = range->first_host_line; line < end;) {
        struct chunk *chunk = chunk_for(line);
        uintptr_t stop = MIN(end, (line / CHUNK_LINES + 1) * CHUNK_LINES);
        if (!LOAD_RELAXED(chunk->each) && stop - line == CHUNK_LINES) {
            set_entry(&chunk->whole, block, range);
            line = stop;
        } else if (!LOAD_RELAXED(chunk->each)) {
            divide(chunk);
        }
        for (; line < stop; line++) {
            set_entry(&LOAD_RELAXED(chunk->each)[line % CHUNK_LINES], block, range);
        }
    }
}

/* ---- Blocks ---- */

void lines_report_changes(void (*report)(uintptr_t start, size_t bytes))
{
    STORE_RELAXED(report_change, report);
}

static void note_change(const struct block *block)
{
    void (*report)(uintptr_t, size_t) = LOAD_RELAXED(report_change);
    if (report) {
        report(block->first_host_line * NUMBERED_LINE_BYTES, block->lines * NUMBERED_LINE_BYTES);
    }
}

static struct block *add_block(uintptr_t first_host_line, uintptr_t lines, bool is_allocation)
{
    struct block *block = spare_blocks ? spare_blocks : take_memory(sizeof *block);
    spare_blocks = block->next_spare;
    *block =
        (struct block){.first_host_line = first_host_line, .lines = lines, .is_allocation = is_allocation};
    set_entries(block, block);
    note_change(block);
    return block;
}

static void release(struct block *block)
{
    set_entries(block, NULL);
    note_change(block);
    block->next_spare = spare_blocks;
    spare_blocks = block;
}

static bool begin_change(void)
{
    if (is_changing) {
        return false;
    }
    is_changing = true;
    pthread_mutex_lock(&mutex);
    return true;
}

static void end_change(void)
{
    pthread_mutex_unlock(&mutex);
    is_changing = false;
}

static uint64_t take_numbers(const struct block *block)
{
    struct recycled *freed = &recycled[block->lines % RECYCLED_SIZES];
    if (!this_core && block->is_allocation && freed->lines == block->lines) {
        freed->lines = 0;
        return freed->first_number;
    }
    uint64_t *next = &next_numbers[this_core != NULL];
    uint64_t first = *next;
    *next += roundup(block->lines + 1, 2);
    return first;
}

static __attribute__((noinline)) uint64_t number_anew(uintptr_t address, struct block *block)
{
    uintptr_t host_line = address / NUMBERED_LINE_BYTES;
    /* Above the stack lie the arguments and the environment, whose place varies too. */
    if (!block && (address >= stack_end || (address >= heap_start && address < (uintptr_t)sbrk(0)))) {
        return LINE_UNNUMBERED;
    }
    if (!begin_change()) {
        return LINE_UNNUMBERED;
    }
    block = block_at(host_line);
    block = block ? block : add_block(host_line / PAGE_LINES * PAGE_LINES, PAGE_LINES, false);
    if (LOAD_RELAXED(block->first_number) == LINE_UNNUMBERED) {
        STORE_RELAXED(block->first_number, take_numbers(block));
    }
    uint64_t number = block_number_of(block, host_line);
    end_change();
    return number;
}

uint64_t line_number(const void *address)
{
    uintptr_t host_line = (uintptr_t)address / NUMBERED_LINE_BYTES;
    struct block *block = block_at(host_line);
    uint64_t number = block ? block_number_of(block, host_line) : LINE_UNNUMBERED;
    return number != LINE_UNNUMBERED ? number : number_anew((uintptr_t)address, block);
}

static struct block *allocation_at(const void *address)
{
    struct block *block = line_regions ? block_at((uintptr_t)address / NUMBERED_LINE_BYTES) : NULL;
    return block && block->is_allocation ? block : NULL;
}

bool lines_set_uncached(const void *address)
{
    struct block *block = allocation_at(address);
    if (block) {
        STORE_RELAXED(block->is_uncached, true);
        note_change(block);
    }
    return block;
}

bool lines_are_uncached(const void *address)
{
    const struct block *block = allocation_at(address);
    return block && LOAD_RELAXED(block->is_uncached);
}

void swemu_timed_allocated(const void *block, size_t bytes)
{
    bool is_large = block && bytes >= NUMBERED_LINE_BYTES;
    if (!line_regions || (!is_large && !allocation_at(block)) || !begin_change()) {
        return;
    }
    if (is_large) {
        add_block((uintptr_t)block / NUMBERED_LINE_BYTES, howmany(bytes, NUMBERED_LINE_BYTES), true);
    } else if (allocation_at(block)) {
        release(allocation_at(block));
    }
    end_change();
}

void swemu_timed_freed(const void *address)
{
    struct block *block = allocation_at(address);
    if (!block || block->first_host_line * NUMBERED_LINE_BYTES != (uintptr_t)address || !begin_change()) {
        return;
    }
    if (LOAD_RELAXED(block->first_number) != LINE_UNNUMBERED) {
        recycled[block->lines % RECYCLED_SIZES] =
            (struct recycled){block->lines, LOAD_RELAXED(block->first_number)};
    }
    release(block);
    end_change();
}

/* The engine's constructor has chosen the body by now. This frame lies near main's, and master/alignment has
 * put both in the same place within a line in every run. */
__attribute__((constructor(200))) static void start(void)
{
    if (swemu_body != SWEMU_BODY_TIMED) {
        return;
    }
    line_regions = take_memory(REGIONS * sizeof *line_regions);
    heap_start = image.end;
    uintptr_t first_static = image.start / NUMBERED_LINE_BYTES;
    add_block(first_static, howmany(heap_start, NUMBERED_LINE_BYTES) - first_static, false);

    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    uintptr_t lines = MIN(limit.rlim_cur / NUMBERED_LINE_BYTES, MOST_STACK_LINES);
    uintptr_t end_line = (uintptr_t)__builtin_frame_address(0) / NUMBERED_LINE_BYTES;
    stack_end = end_line * NUMBERED_LINE_BYTES;
    add_block(end_line - lines, lines, false);
}

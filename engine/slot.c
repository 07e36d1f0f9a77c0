#include "engine/slot.h"

#include "engine/group_table.h"
#include "engine/host/failure.h"
#include "engine/host/image.h"
#include "engine/host/library.h"
#include "engine/state.h"

#include <errno.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

/* The low 32 bits of a slot's address are below 2 GB, so that a pointer survives a call that passes it as an
 * int. Only very large __thread variables take them further. */
enum {
    LOWEST_BASE = 0x20000000,
    BASE_STEP = 0x08000000,
    LIBC_RESERVE_BYTES = 64 * 1024, /* the thread's descriptor, and spare TLS for dlopen */
};

extern void __asan_init(void) __attribute__((weak));

struct slot_range slots;

static size_t thread_bytes;
static uintptr_t high_bits;

struct tls_need {
    size_t bytes;
    size_t alignment;
};

static int add_tls(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    struct tls_need *need = context;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_TLS) {
            need->bytes += segment->p_memsz + segment->p_align;
            need->alignment = segment->p_align > need->alignment ? segment->p_align : need->alignment;
        }
    }
    return 0;
}

static uintptr_t choose_high_bits(int runtime)
{
    uintptr_t own = (uintptr_t)(1 + runtime) << 32;
    /* On x86-64, AddressSanitizer keeps all from 2 GB to a little over 16 TB for itself. */
#if defined(__x86_64__)
    own += __asan_init ? (uintptr_t)17 << 40 : 0;
#endif
    return own;
}

void slots_lay_out(int runtime)
{
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    struct tls_need need = {LIBC_RESERVE_BYTES, 256};
    dl_iterate_phdr(add_tls, &need);
    size_t unit = need.alignment > page_bytes ? need.alignment : page_bytes;
    thread_bytes = roundup(SLOT_STACK_BYTES + need.bytes + library_room_bytes(), unit);
    high_bits = choose_high_bits(runtime);
    size_t pages = roundup(SLOT_GUARD_BYTES + thread_bytes + SLOT_HEAP_BYTES, unit) / unit;
    /* An odd number of pages and a bit, so that equal LDM addresses do not share cache and TLB sets. */
    slots.stride_bytes = (pages | 1) * unit + need.alignment;
}

static bool map_exactly(char *start, size_t bytes, int protection)
{
    void *mapping = mmap(start, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping != start && mapping != MAP_FAILED) {
        munmap(mapping, bytes);
        errno = EEXIST;
    }
    return mapping == start;
}

static bool map_at(char *start, size_t bytes)
{
    uintptr_t low_bits = (uint32_t)(uintptr_t)start;
    if (low_bits + bytes > UINT32_MAX) {
        errno = EFBIG;
        return false;
    }
    /* An executable that is not position-independent, such as Debian's Python, has its heap at such low
     * addresses. That heap must stay away from those that would be taken for the low bits of a slot's. */
    bool has_low_heap = image_is_library() && getauxval(AT_PHDR) <= UINT32_MAX;
    if (has_low_heap && !map_exactly((char *)low_bits, bytes, PROT_NONE)) {
        return false;
    }
    return map_exactly(start, bytes, PROT_READ | PROT_WRITE);
}

static _Noreturn void refuse(size_t bytes)
{
    if (errno == EEXIST) {
        host_failure(0, "there is no room for another group of slave cores at the addresses that it needs; "
                        "use fewer core groups, or fewer shared libraries with kernels");
    }
    if (errno == EFBIG) {
        host_failure(0,
                     "the cores' stacks and __thread variables (%zu MB for each core) do not fit in 3.5 GB",
                     slots.stride_bytes >> 20);
    }
    host_failure(errno, "cannot map %zu MB of address space for the slave cores (is ulimit -v too low?)",
                 bytes >> 20);
}

uintptr_t slots_high_bits(void)
{
    return high_bits;
}

void slots_map(int group)
{
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    size_t group_bytes = slots.stride_bytes * CHIP_CORES;
    size_t first = roundup(group * group_bytes, page_bytes);
    size_t bytes = roundup((group + 1) * group_bytes, page_bytes) - first;
    char *base = group > 0 ? slots.base : (char *)(slots_high_bits() + LOWEST_BASE);
    while (!map_at(base + first, bytes)) {
        if (group > 0 || errno != EEXIST) {
            refuse(bytes);
        }
        base += BASE_STEP;
    }
    /* With huge pages, touching a stack would make all of it resident. */
    madvise(base + first, bytes, MADV_NOHUGEPAGE);
    if (group == 0) {
        slots.base = base;
    }
    for (int core = 0; core < CHIP_CORES; core++) {
        uintptr_t slot = (uintptr_t)slot_address(group, core);
        uintptr_t guard = roundup(slot, page_bytes);
        size_t guard_bytes = (slot + SLOT_GUARD_BYTES - guard) / page_bytes * page_bytes;
        if (mprotect((void *)guard, guard_bytes, PROT_NONE) != 0) {
            host_failure(errno, "cannot protect the slave cores' stacks");
        }
    }
    __atomic_store_n(&slots.bytes, (group + 1) * group_bytes, __ATOMIC_RELEASE);
}

char *slot_address(int group, int core)
{
    return slots.base + (size_t)(group * CHIP_CORES + core) * slots.stride_bytes;
}

size_t slot_thread_bytes(void)
{
    return thread_bytes;
}

char *slot_stack_top(const struct core *core)
{
    return fiber_of(core)->stack_top;
}

void *core_local(const struct core *core, const volatile void *address)
{
    return (char *)fiber_of(core)->context.thread_pointer + ((char *)address - library_thread_pointer());
}

struct core *core_owning(const volatile void *address)
{
    size_t bytes = __atomic_load_n(&slots.bytes, __ATOMIC_ACQUIRE);
    if (bytes == 0 || (uintptr_t)address - (uintptr_t)slots.base >= bytes) {
        return NULL;
    }
    size_t index = ((uintptr_t)address - (uintptr_t)slots.base) / slots.stride_bytes;
    struct group *group = group_numbered((int)(index / CHIP_CORES));
    return group ? group->cores[index % CHIP_CORES] : NULL;
}

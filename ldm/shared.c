#include "ldm/shared.h"

#include "abi/hooks.h"
#include "abi/options.h"
#include "engine/fault/fault.h"
#include "engine/host/failure.h"
#include "ldm/division.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    COPY_STRIDE_BYTES =
        1 << 28, /* wide, so that a pointer outside its array still tells which copy it is for */
    COPIES_IN_GROUP = CHIP_CORES, /* a copy has the number of its lowest core */
};

#define FIRST_COPY ((uintptr_t)SWEMU_SHARED_NUMBER + COPY_STRIDE_BYTES)

extern char __start_swemu_ldm_share[] __attribute__((weak));
extern char __stop_swemu_ldm_share[] __attribute__((weak));

static bool section_is_the_copy;
static _Thread_local char *own_copy;

static size_t section_bytes(void)
{
    return (size_t)(__stop_swemu_ldm_share - __start_swemu_ldm_share);
}

/* What the job gives a set of sharing cores. */
static size_t granted_bytes(void)
{
    const struct ldm_division *division = ldm_division();
    size_t members = (size_t)__builtin_popcountll(ldm_sharing_cores(0));
    return division->share_mode == SHARE_NONE ? 0 : members * division->share_bytes;
}

static char *copy_of(int group, int core)
{
    size_t number = (size_t)group * COPIES_IN_GROUP + (size_t)__builtin_ctzll(ldm_sharing_cores(core));
    return section_is_the_copy ? __start_swemu_ldm_share : (char *)(FIRST_COPY + number * COPY_STRIDE_BYTES);
}

/* The variables may be larger than the job's shared LDM, as long as nothing touches the excess. */
static void protect_excess(void)
{
    uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t first = ((uintptr_t)__start_swemu_ldm_share + granted_bytes() + page_bytes - 1) & -page_bytes;
    uintptr_t end = (uintptr_t)__stop_swemu_ldm_share & -page_bytes;
    if (first < end) {
        mprotect((void *)first, end - first, PROT_NONE);
    }
}

static void map_copy(char *copy)
{
    size_t bytes = section_bytes() < granted_bytes() ? section_bytes() : granted_bytes();
    errno = EEXIST;
    if (mmap(copy, granted_bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != copy) {
        host_failure(errno, "cannot map the slave cores' shared LDM: ulimit -v is too low, or its addresses "
                            "are taken by -fsanitize=address or by another shared library");
    }
    memcpy(copy, __start_swemu_ldm_share, bytes);
}

void shared_prepare(const struct group *group)
{
    if (section_bytes() == 0 || granted_bytes() == 0) {
        return;
    }
    /* A second master thread may bring a second group, which then gets a copy of the first one's values. */
    if (group->number == 0 && ldm_sharing_cores(0) == UINT64_MAX &&
        option_number(OPTION_GROUPS, 1, this_chip->groups, 1) == 1) {
        section_is_the_copy = true;
        protect_excess();
        return;
    }
    if (section_is_the_copy) {
        fault_raise(KIND_UNSUPPORTED, NULL, "give bsub -mpecg the number of groups",
                    "shared LDM in a second core group of a job that asked for one");
    }
    for (int core = 0; core < CHIP_CORES; core++) {
        if (__builtin_ctzll(ldm_sharing_cores(core)) == core) {
            map_copy(copy_of(group->number, core));
        }
    }
}

void shared_init_core(void)
{
    own_copy = section_bytes() ? copy_of(this_core->group->number, this_core->number) : NULL;
}

bool ldm_is_shared(const volatile void *address)
{
    return (uintptr_t)address - (uintptr_t)own_copy < section_bytes();
}

const char *shared_own_copy(size_t *bytes)
{
    *bytes = own_copy ? section_bytes() : 0;
    return own_copy;
}

char *shared_own(const void *pointer, size_t *offset, size_t *bytes)
{
    /* The numbers are one more copy, below the first. */
    uintptr_t lowest = (uintptr_t)SWEMU_SHARED_NUMBER - COPY_STRIDE_BYTES / 2;
    uintptr_t span = (1 + (uintptr_t)CHIP_MOST_GROUPS * COPIES_IN_GROUP) * COPY_STRIDE_BYTES;
    *bytes = section_bytes();
    if ((uintptr_t)pointer - (uintptr_t)__start_swemu_ldm_share < *bytes) {
        *offset = (uintptr_t)pointer - (uintptr_t)__start_swemu_ldm_share;
    } else if (own_copy && (uintptr_t)pointer - lowest < span) {
        *offset = ((uintptr_t)pointer - lowest) % COPY_STRIDE_BYTES - COPY_STRIDE_BYTES / 2;
    } else {
        return NULL;
    }
    return (char *)((uintptr_t)own_copy + *offset);
}

void shared_blame(const volatile void *address, site_t site)
{
    if (!ldm_is_shared(address)) {
        return;
    }
    size_t offset = (uintptr_t)address - (uintptr_t)own_copy;
    struct symbol variable = {.name = "a variable"};
    symbol_at(__start_swemu_ldm_share + offset, &variable);
    struct finding *finding =
        granted_bytes() == 0
            ? fault_begin(KIND_LDM_OVERFLOW, site, "access to %s in shared LDM, which this job does not have",
                          variable.name)
            : fault_begin(KIND_LDM_OVERFLOW, site,
                          "access to %s at byte %zu of shared LDM, and this job has %zu", variable.name,
                          offset, granted_bytes());
    finding_help(finding,
                 "give bsub -ldm_share_mode, and an -ldm_share_size that holds the %zu bytes of "
                 "__thread_local_share variables when multiplied by the sharing cores",
                 section_bytes());
    crash_end(finding, site);
}

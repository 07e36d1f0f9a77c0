#include <crts.h>

#define CHECK(condition) (wrong_lines[_PEN] = wrong_lines[_PEN] ? wrong_lines[_PEN] : (condition) ? 0 : __LINE__)
#define ON(core, pointer) ((__typeof__(&*(pointer)))((unsigned long)(pointer) | (unsigned long)(core) << 20 | 1UL << 45))

extern int wrong_lines[64];
extern long members;
long sum_of(const long *values, int count);
long count_arrivals(void);

__thread_local volatile char filler[100000]; /* statics */
__thread_local_share long arrivals[64], copied[1000];
__thread_local_share long seeded = 7;
__thread_local_share long large[100000];
long *starts_in_shared = copied;
long *published;

void sizes(void)
{
    filler[0] = 1;
    if (_PEN == 0) {
        printf("cache %ld KB, shared %ld KB, free %u KB\n", get_slave_cache_size(), get_slave_ldmshare_size(),
               get_allocatable_size() / 1024);
    }
}

void heap(void)
{
    size_t room = get_allocatable_size(), got;
    char *next = get_allocatable_addr();
    char *block = CRTS_pldm_malloc(100);
    CHECK(block == next && (long)block % 64 == 0 && get_allocatable_size() == room - 128);
    char *rest = ldm_malloc_max(&got);
    CHECK(rest && got == room - 128 && !ldm_malloc(1));
    rest[got - 1] = 1;
    ldm_free_all();
    CHECK(get_allocatable_size() == room);
}

void sharing(long *source)
{
    long own[4];
    arrivals[_PEN] = 1;
    CRTS_memcpy_sldm(copied, source, sizeof copied, MEM_TO_LDM);
    if (_PEN == 63) {
        published = arrivals;
    }
    CRTS_ssync_array();
    CHECK(count_arrivals() == members && published[_PEN] == 1 && sum_of(published, 64) == members);
    CHECK(sum_of(copied, 1000) == 3 * 499500 && starts_in_shared[999] == 2997 && seeded == 7);
    CRTS_sldm_get(own, copied + 10, sizeof own);
    CHECK(own[3] == 39);
}

__thread_local struct { long pad, values[4]; } box;
__thread_local volatile int flag;

/* Each core writes to the next, which waits for the flag in a loop without a call. */
void remote(void)
{
    long local[2] = {0, 0};
    int next = (_PEN + 1) % 64, before = (_PEN + 63) % 64;
    box.values[1] = 1000 + _PEN;
    box.values[2] = 0;
    CRTS_ssync_array();
    CHECK(sum_of(ON(next, &box)->values + 1, 2) == 1000 + next);
    ON(next, local)[1] = _PEN;
    __sync_synchronize();
    *ON(next, &flag) = 1;
    while (!flag) {
    }
    CHECK(local[1] == before);
}

__ldm long in_ldm = 1;
static __ldm_fix const int fixed[2] __attribute__((aligned(64))) = {2, 3};
__ldm_kernel(first) long of_first[100];
__thread_kernel(second) long of_second[100];
__thread_kernel(first, second) long of_both;
long by_section __attribute__((section(".ldm")));
__thread long in_private = 4;
__uncached volatile long uncached = 6;
__cross long crossing;

void keywords(void)
{
    in_ldm += _PEN;
    by_section = of_both = of_first[0] = _PEN;
    in_private += _PEN;
    CRTS_ssync_array(); /* not for order: each core keeps its own copies */
    flush_slave_cache();
    CHECK(in_ldm == 1 + _PEN && by_section == _PEN && of_both == _PEN && in_private == 4 + _PEN);
    CHECK((long)fixed == 1024 && fixed[1] + uncached + crossing == 14);
    volatile long offset = (long)of_first;
    CHECK(offset == (long)of_second && (long)&in_private > 1 << 18);
}

void large_local(void)
{
    long tile[18000] = {1}; /* large_local */
    CHECK(sum_of(tile, 18000) == 1);
}

void far_into_shared(void)
{
    large[99000] = 1; /* far_into_shared */
}

void resize(void)
{
    long room = get_allocatable_size();
    set_cache_size(CACHE_128KB);
    CHECK(get_slave_cache_size() == 128 && (long)get_allocatable_size() == room - 96 * 1024);
    set_cache_size(CACHE_0KB);
    CHECK(get_slave_cache_size() == 0 && (long)get_allocatable_size() == room + 32 * 1024);
    char *block = ldm_malloc(room + 16 * 1024);
    memset(block, _PEN, room + 16 * 1024);
    CHECK(block[room] == _PEN);
    if (members) {
        set_cache_size(members); /* resize */
    }
}

/* A core whose share of the rows is empty still makes its transfers. */
void no_bytes(long *source)
{
    int rows = _PEN % 2;
    long first[rows], second[rows];
    crts_rply_t reply = 0;
    CRTS_dma_iget(first, source + 1, sizeof first, &reply);
    CRTS_dma_iget(second, source + 2, sizeof second, &reply);
    CRTS_dma_wait_value(&reply, 2);
    CHECK(!rows || first[0] + second[0] == 9);
}

/* Every keyword, in every position, gives each core its own variable that outlives a spawn. */
#include "shared.h"

#include <slave.h>

extern long declared_plainly[];

static void use_before_definition(void)
{
    declared_plainly[1] = _MYID;
}

__thread_local long declared_plainly[2];
__thread_local int initialised = 7;
__thread_local const int constant[3] = {1, 2, 3};
__thread_local_fix long fixed[4];
volatile __thread_local int reply;
long __thread_local after_type, second_declarator;
static __thread_local long hidden;
__thread_local long weak_one __attribute__((weak)) = 3;
__thread_kernel("one") long overlaid[6000];
extern __thread_local long redeclared;
long redeclared;
long by_section __attribute__((section(".tdata_local")));
long by_group __attribute__((section(".tdata_kernel_one")));
__thread long private_array[20000]; /* main memory, so more than LDM could hold */
__thread_mix int mixed = 5;
long source[64];
int one_copy;

void fill_other(void);
void verify_other(void);

static int count_calls(void)
{
    static __thread_local int calls;
    return ++calls;
}

/* A transfer is refused unless its buffer is in LDM. */
static void fetch(long *buffer)
{
    reply = 0;
    athread_get(PE_MODE, &source[_MYID], buffer, sizeof *buffer, &reply, 0, 0, 0);
    while (reply != 1) {
    }
}

void fill(void)
{
    use_before_definition();
    initialised += _MYID + constant[_MYID % 3];
    fetch(declared_plainly);
    fetch(&fixed[3]);
    fetch(&after_type);
    fetch(&second_declarator);
    fetch(&hidden);
    fetch(&weak_one);
    fetch(&overlaid[5999]);
    fetch(&redeclared);
    fetch(&by_section);
    fetch(&by_group);
    private_array[19999] = _MYID;
    mixed += _MYID;
    in_header = 2 * _MYID;
    count_calls();
    atomic_inc1_w(&one_copy);
    fill_other();
}

void verify(void)
{
    extern long fixed[4];
    long own = 1000 + _MYID;
    CHECK(declared_plainly[0] == own && declared_plainly[1] == _MYID);
    CHECK(initialised == 8 + _MYID + _MYID % 3);
    CHECK(fixed[3] == own && after_type == own && second_declarator == own && hidden == own);
    CHECK(weak_one == own && overlaid[5999] == own && redeclared == own);
    CHECK(by_section == own && by_group == own);
    CHECK(private_array[19999] == _MYID && mixed == 5 + _MYID);
    CHECK(header_array[7] == _MYID);
    CHECK((long)fixed % 32 == 0 && (long)header_array % 32 == 0);
    CHECK(count_calls() == 2);
    verify_other();
}

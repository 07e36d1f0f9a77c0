/* When a transfer's data and its reply arrive, in the default order. */
#include "kernel_test.h"

#include "abi/hooks.h"

/* The calls that sw5cc's code makes. This file writes their wait points by hand. */
int slave_athread_get(int, void *, void *, int, volatile void *, int, int, int);
int slave_athread_put(int, void *, void *, int, volatile void *, int, int);

static __thread_local int local[300];
static __thread_local volatile int reply;

static int source[300];
static int results[64];
static int seen[64][4];

static void get(int index)
{
    slave_athread_get(PE_MODE, &source[index], &local[index], sizeof(int), &reply, 0, 0, 0);
}

static void begin(void)
{
    memset(local, 0, sizeof local);
    reply = 0;
}

static void expect_seen(int first, int second, int third, int fourth)
{
    const int expected[4] = {first, second, third, fourth};
    for (int core = 0; core < 64; core++) {
        assert_memory_equal(seen[core], expected, sizeof expected);
    }
}

static void two_gets(void)
{
    begin();
    get(1);
    get(2);
    seen[_MYID][0] = reply + local[1] + local[2];
    swemu_spin(&reply, 1, 0);
    seen[_MYID][1] = reply;
    seen[_MYID][2] = local[1] + local[2];
    athread_wait(&reply, 2);
    seen[_MYID][3] = local[1] + local[2];
}

static void each_poll_completes_one_get(void **state)
{
    run_kernel(two_gets);
    expect_seen(0, 1, 101, 203);
}

static void get_then_put(void)
{
    begin();
    get(5);
    slave_athread_put(PE_MODE, &local[5], &results[_MYID], sizeof(int), &reply, 0, 0);
    seen[_MYID][0] = results[_MYID];
    seen[_MYID][1] = reply;
    local[5] = -1;
    athread_wait(&reply, 2);
    seen[_MYID][2] = results[_MYID];
    seen[_MYID][3] = local[5];
}

static void a_put_moves_at_once_and_replies_later(void **state)
{
    run_kernel(get_then_put);
    expect_seen(105, 0, 105, -1);
}

static void meet_then_end(void)
{
    begin();
    get(1);
    athread_syn(ROW_SCOPE, 0xff);
    seen[_MYID][0] = reply;
    seen[_MYID][1] = local[1];
    get(2);
}

static void look_back(void)
{
    seen[_MYID][2] = reply;
    seen[_MYID][3] = local[2];
}

static void a_barrier_and_the_end_complete_everything(void **state)
{
    run_kernel(meet_then_end);
    run_kernel(look_back);
    expect_seen(1, 101, 2, 102);
}

static void flood(void)
{
    begin();
    for (int i = 0; i < 300; i++) {
        get(i);
    }
    athread_wait(&reply, 300);
    memcpy(seen[_MYID], (int[]){memcmp(local, source, sizeof local), reply, 0, 0}, sizeof seen[0]);
}

static void any_number_of_requests_may_be_outstanding(void **state)
{
    run_kernel(flood);
    expect_seen(0, 300, 0, 0);
}

static void wait_unseen(void)
{
    begin();
    if (_MYID == 9) {
        get(7);
        while (__atomic_load_n(&reply, __ATOMIC_ACQUIRE) != 1) {
        }
    }
    results[_MYID] = local[7];
}

static void a_core_without_wait_points_is_served(void **state)
{
    run_kernel(wait_unseen);
    assert_int_equal(results[9], 107);
    assert_int_equal(results[10], 0);
}

int main(void)
{
    for (int i = 0; i < 300; i++) {
        source[i] = 100 + i;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_poll_completes_one_get),
        cmocka_unit_test(a_put_moves_at_once_and_replies_later),
        cmocka_unit_test(a_barrier_and_the_end_complete_everything),
        cmocka_unit_test(any_number_of_requests_may_be_outstanding),
        cmocka_unit_test(a_core_without_wait_points_is_served),
    };
    return cmocka_run_group_tests(tests, start_cores, NULL);
}

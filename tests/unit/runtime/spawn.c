/* The master's calls, and what the engine promises about the cores that they start. */
#include "kernel_test.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#undef athread_wait
int athread_wait(int id);

static __thread_local int visits;

static int ids[64];
static int counts[64];
static atomic_int gate;
static atomic_long sum;

static void sign_in(void)
{
    ids[athread_get_core(-1)] = _ROW * 8 + _COL == _PEN ? athread_get_id(-1) : -2;
}

static int reset(void **state)
{
    memset(ids, -1, sizeof ids);
    gate = 0;
    sum = 0;
    return athread_set_num_threads(64);
}

static void ids_go_to_the_selected_cores_in_order(void **state)
{
    athread_set_num_threads(10);
    run_kernel(sign_in);
    for (int core = 0; core < 64; core++) {
        assert_int_equal(ids[core], core < 10 ? core : -1);
    }
    assert_int_equal(athread_get_num_threads(), 10);
    assert_int_equal(athread_get_max_threads(), 64);
}

static void visit(void)
{
    errno = _MYID;
    athread_syn(ARRAY_SCOPE, 0xffff);
    visits += errno == _MYID;
    counts[_MYID] = visits;
}

static void statics_and_errno_belong_to_the_core(void **state)
{
    for (int spawn = 0; spawn < 500; spawn++) {
        run_kernel(visit);
    }
    for (int core = 0; core < 64; core++) {
        assert_int_equal(counts[core], 500);
    }
}

/* It has no wait point, so only the watchdog lets the other cores run. */
static void hold_one(void)
{
    sum++;
    while (_PEN == 0 && !gate) {
    }
}

static void spawn_returns_at_once_and_a_spin_starves_nobody(void **state)
{
    assert_int_equal(athread_idle(), ~0UL);
    __real_athread_spawn((void *)hold_one, NULL);
    while (sum < 64) {
        sched_yield();
    }
    assert_int_equal(athread_idle(), 0);
    assert_int_equal(athread_try_join(), -1);
    gate = 1;
    assert_int_equal(athread_join(), 0);
}

static sem_t semaphore;

static void block_in_the_kernel(void)
{
    if (_MYID == 1) {
        sem_wait(&semaphore);
    } else if (_MYID == 63) {
        sem_post(&semaphore);
    }
    sum++;
}

static void a_system_call_starves_nobody(void **state)
{
    sem_init(&semaphore, 0, 0);
    run_kernel(block_in_the_kernel);
    assert_int_equal(sum, 64);
}

static void groups_run_side_by_side(void **state)
{
    assert_int_equal(__real_athread_spawn_group(0x1, (void *)hold_one, NULL), 0);
    assert_int_equal(__real_athread_spawn_group(0xa00, (void *)sign_in, NULL), 0);
    assert_int_equal(athread_join_group(0xa00), 0);
    assert_int_equal(ids[9], 0);
    assert_int_equal(ids[11], 1);
    assert_int_equal(athread_idle_group(), ~1UL);
    gate = 1;
    assert_int_equal(athread_join_group(0x1), 0);
    assert_int_equal(athread_join_group(0x1), -EINVAL);
}

static void meet_nobody(void)
{
    athread_syn(ROW_SCOPE, 0xff);
    sum = -1;
}

static void threads_are_created_waited_for_and_cancelled(void **state)
{
    assert_int_equal(__real_athread_create(5, (void *)meet_nobody, NULL), 0);
    assert_int_equal(__real_athread_create(5, (void *)sign_in, NULL), -EINVAL);
    assert_int_equal(__real_athread_create(6, (void *)sign_in, NULL), 0);
    assert_int_equal(athread_wait(6), 0);
    assert_int_equal(ids[6], 6);
    assert_int_equal(athread_wait(7), -ESRCH);
    assert_int_equal(athread_cancel(5), 0);
    assert_int_equal(sum, 0);
    run_kernel(visit);
}

static void add_task(long index)
{
    sum += index;
}

static void each_task_runs_once(void **state)
{
    swemu_spawn_task((void *)add_task, 1000);
    assert_int_equal(athread_task((void *)add_task, (void *)1000), 0);
    athread_join();
    assert_int_equal(sum, 999 * 1000 / 2);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    ids[info->si_pid] = number + info->si_value.sival_int;
}

static void send_signal(void)
{
    athread_sigsend(0, 20, (union sigval){.sival_int = _MYID});
}

static void a_handler_learns_the_core_and_the_value(void **state)
{
    assert_int_equal(athread_signal(20, (void *)on_signal), 0);
    run_kernel(send_signal);
    for (int core = 0; core < 64; core++) {
        assert_int_equal(ids[core], 20 + core);
    }
}

static void the_master_reaches_into_ldm(void **state)
{
    for (int core = 0; core < 64; core++) {
        h2ldm(visits, core, 0) = 1000 * core;
    }
    run_kernel(visit);
    assert_int_equal(counts[37], 37001);
    assert_int_equal(h2ldm(visits, 5, 0), 5001);
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void the_cycle_counter_rises_at_the_chips_rate(void **state)
{
    double before = seconds();
    uint64_t first = RTC();
    double start = seconds();
    uint64_t last = first;
    double end;
    do {
        end = seconds();
        uint64_t now = RTC();
        assert_true(now >= last);
        last = now;
    } while (end - start < 0.1);
    assert_in_range(last - first, (end - start) * 1.449e9, (seconds() - before) * 1.451e9);
}

static void count_group(void)
{
    athread_syn(ARRAY_SCOPE, 0xffff);
    sum += 1L << 16 * _CGN;
}

static void *drive_group(void *all_started)
{
    athread_init();
    pthread_barrier_wait(all_started);
    for (int spawn = 0; spawn < 20; spawn++) {
        __real_athread_spawn((void *)count_group, NULL);
        athread_join();
    }
    return NULL;
}

static void four_threads_drive_four_groups(void **state)
{
    pthread_t masters[4];
    pthread_barrier_t all_started;
    pthread_barrier_init(&all_started, NULL, 4);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(pthread_create(&masters[i], NULL, drive_group, &all_started), 0);
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(masters[i], NULL);
    }
    assert_int_equal(sum, 20L * 64 * 0x0001000100010001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(ids_go_to_the_selected_cores_in_order, reset),
        cmocka_unit_test_setup(statics_and_errno_belong_to_the_core, reset),
        cmocka_unit_test_setup(spawn_returns_at_once_and_a_spin_starves_nobody, reset),
        cmocka_unit_test_setup(a_system_call_starves_nobody, reset),
        cmocka_unit_test_setup(groups_run_side_by_side, reset),
        cmocka_unit_test_setup(threads_are_created_waited_for_and_cancelled, reset),
        cmocka_unit_test_setup(each_task_runs_once, reset),
        cmocka_unit_test_setup(a_handler_learns_the_core_and_the_value, reset),
        cmocka_unit_test_setup(the_master_reaches_into_ldm, reset),
        cmocka_unit_test(the_cycle_counter_rises_at_the_chips_rate),
        cmocka_unit_test_setup(four_threads_drive_four_groups, reset),
    };
    return cmocka_run_group_tests(tests, start_cores, NULL);
}

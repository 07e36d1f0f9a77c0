/* Usage: PROGRAM CASE [MILLISECONDS...]. The pauses change how fast each master is, and nothing else.
 * A comment names the case whose finding is on that line. */
#include <athread.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern void SLAVE_FUN(take_tasks)(), SLAVE_FUN(store)(), SLAVE_FUN(meet)(), SLAVE_FUN(read_argument)(),
    SLAVE_FUN(await_flags)(), SLAVE_FUN(send_signal)(), SLAVE_FUN(put_and_block)();

long sums[64], scratch[200000], taken[4];
volatile int go[64];
static const char *name;
static char **pauses;
static pthread_barrier_t barrier;
static volatile int arrived[4], stops;
static sem_t signalled;

static int is(const char *wanted)
{
    return strcmp(name, wanted) == 0;
}

static void pause_of(long master)
{
    usleep(1000 * atoi(pauses[master]));
}

/* For all that the compiler knows, this loop waits for another thread. */
static void read_input(long master)
{
    for (unsigned seed = master; rand_r(&seed) % 100000 != 0;);
}

static void *drive(void *argument)
{
    long master = (long)argument;
    pause_of(master);
    read_input(master);
    athread_init();
    pause_of(3 - master);
    if (is("tasks")) {
        athread_spawn(take_tasks, master);
    } else if (is("meeting")) {
        athread_spawn(meet, master);
    } else if (is("barrier")) {
        pthread_barrier_wait(&barrier);
        pause_of(master);
        athread_spawn(store, master);
    } else {
        arrived[master] = 1;
        while (!(arrived[0] && arrived[1] && arrived[2] && arrived[3]));
        pause_of(master);
        athread_spawn(store, master);
    }
    athread_join();
    return NULL;
}

static void drive_four(void)
{
    pthread_t threads[4];
    pthread_barrier_init(&barrier, NULL, 4);
    for (long master = 1; master < 4; master++) {
        pthread_create(&threads[master], NULL, drive, (void *)master);
    }
    drive(0);
    for (int master = 1; master < 4; master++) {
        pthread_join(threads[master], NULL);
    }
    printf("%ld %ld %ld %ld\n", taken[0], taken[1], taken[2], taken[3]);
}

static void spawn_with_local(void)
{
    long argument = 7;
    athread_spawn(read_argument, &argument);
    pause_of(0);
}

static void work_beside(void)
{
    athread_spawn(store, 0);
    pause_of(0);
    sums[5] = 1; // beside
    sums[5] = 2;
    for (int i = 0; i < 200000; i++) {
        scratch[i] = i;
    }
}

/* Cores that ran during the pauses would get past their flags from the last to the first. */
static void raise_flags(void)
{
    athread_spawn(await_flags, 0);
    for (int core = 63; core >= 0; core--) {
        go[core] = 1;
        pause_of(0);
    }
}

static void on_signal(void)
{
    sem_post(&signalled);
}

static void *tick(void *unused)
{
    while (!stops) {
        usleep(20000);
    }
    return unused;
}

/* The other thread is no master, and sleeps in a loop. */
static void spawn_often(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, tick, NULL);
    for (int i = 0; i < 2000; i++) {
        athread_spawn(store, 0);
        athread_join();
    }
    stops = 1;
    pthread_join(thread, NULL);
    athread_spawn(store, 0);
}

int main(int argc, char **argv)
{
    name = argv[1];
    pauses = argv + 2;
    if (argc == 6) {
        drive_four();
        return 0;
    }
    athread_init();
    if (is("local")) {
        spawn_with_local();
    } else if (is("beside")) {
        work_beside();
    } else if (is("flags")) {
        raise_flags();
    } else if (is("late")) {
        athread_spawn(put_and_block, 0);
        pause_of(0);
    } else if (is("ticking")) {
        spawn_often();
    } else {
        sem_init(&signalled, 0, 0);
        athread_signal(20, on_signal);
        athread_spawn(send_signal, 0);
        sem_wait(&signalled);
    }
    athread_join();
    printf("%ld\n", is("late") ? sums[1] : 0);
    return 0;
}

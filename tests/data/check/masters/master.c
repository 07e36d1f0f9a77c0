/* Usage: PROGRAM CASE. */
#include <athread.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

extern void SLAVE_FUN(add)(), SLAVE_FUN(peterson)(), SLAVE_FUN(bakery)(), SLAVE_FUN(late_flag)(),
    SLAVE_FUN(last_store)(), SLAVE_FUN(tickets)(), SLAVE_FUN(stream)(), SLAVE_FUN(ping_pong)(),
    SLAVE_FUN(distinct_tasks)();

long sums[64], surplus, is_hasty;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static const char *name;

static int is(const char *wanted)
{
    return strcmp(name, wanted) == 0;
}

static void *drive(void *is_late)
{
    usleep(is_late ? 100000 : 0);
    athread_init();
    if (is("locked")) {
        pthread_mutex_lock(&mutex);
    }
    athread_spawn(add, sums);
    athread_join();
    if (is("locked")) {
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

static void drive_two(void)
{
    pthread_t first, second;
    pthread_create(&first, NULL, drive, NULL);
    if (is("in-turn")) {
        pthread_join(first, NULL);
    }
    pthread_create(&second, NULL, drive, &first);
    if (!is("in-turn")) {
        pthread_join(first, NULL);
    }
    pthread_join(second, NULL);
}

int main(int argc, char **argv)
{
    name = argv[1];
    if (is("threads") || is("locked") || is("in-turn")) {
        drive_two();
        return 0;
    }
    athread_init();
    surplus = is("surplus");
    is_hasty = is("hasty");
    __real_athread_spawn(is("peterson")     ? (void *)slave_peterson
                         : is("bakery")     ? (void *)slave_bakery
                         : is("late-flag")  ? (void *)slave_late_flag
                         : is("last-store") ? (void *)slave_last_store
                         : is("ping-pong")  ? (void *)slave_ping_pong
                         : is("tasks")      ? (void *)slave_distinct_tasks
                         : is("tickets")    ? (void *)slave_tickets
                                            : (void *)slave_stream,
                         (void *)(argc > 2 ? atol(argv[2]) : 0));
    athread_join();
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", is("tickets") ? usage.ru_maxrss / 1024 : sums[0]);
    return 0;
}

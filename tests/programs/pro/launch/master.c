/* Every way to start a kernel on one core group, with init and halt in the places where programs have them. */
#include <crts.h>
#include <pthread.h>

extern void SLAVE_FUN(visit)(void *), SLAVE_FUN(visit_once)(void *), SLAVE_FUN(introduce)(void *);
long visits[64];

static void show(const char *what)
{
    long total = 0;
    for (int core = 0; core < 64; core++) {
        total += visits[core];
    }
    printf("%s: %ld\n", what, total);
}

static void *spawn_from_thread(void *unused)
{
    athread_spawn(visit, 1);
    athread_join();
    return unused;
}

int main(void)
{
    athread_res_t resource;
    unsigned cores;
    pthread_t thread;
    athread_join();
    athread_res_getcurrent(&resource);
    athread_res_getpenum(&resource, &cores);
    printf("%u cores, idle %lx, rank %d of %d, cache %d\n", cores, athread_idle(), CRTS_rank, CRTS_size,
           athread_get_cache_size());
    for (int round = 0; round < 2; round++) {
        CRTS_init();
        athread_init();
        CRTS_athread_spawn(visit, 1);
        CRTS_athread_join();
        athread_halt();
    }
    show("after halt");
    athread_enter64_arg();
    athread_spawn64_arg(visit, 2);
    athread_join64_arg();
    athread_leave64_arg();
    athread_enter64();
    athread_spawn64(visit_once);
    athread_join64();
    athread_leave64();
    show("resident");
    CRTS_athread_create(7, visit, 10);
    CRTS_athread_wait(7);
    show("one core");
    pthread_create(&thread, NULL, spawn_from_thread, NULL);
    pthread_join(thread, NULL);
    show("another thread, the same LDM");
    athread_spawn_noflush(introduce, 0);
    while (athread_idle() != ~0UL) {
    }
    athread_join();
    return 0;
}

/* Spawns the kernel that the first argument names, and waits for it in the way that the second names. */
#define _GNU_SOURCE
#include <athread.h>
#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

volatile int flag;
volatile long shared_turns;
long flags[64];

static void raise_flag(int number) { flag = 1; }

int main(int argc, char **argv)
{
#define IS(name) (argc > 2 && strcmp(argv[2], #name) == 0)
    char name[100];
    volatile double x = 0;
    time_t start = time(0);
    sprintf(name, "slave_%s", argv[1]);
    athread_init();
    athread_set_num_threads(4);
    __real_athread_spawn(dlsym(RTLD_DEFAULT, name), 0);
    if (IS(tries)) while (athread_try_join()); /* tries */
    if (IS(tries_and_sleeps)) while (athread_try_join()) usleep(1000); /* tries_and_sleeps */
    if (IS(sleeps)) while (!flag) usleep(1000); /* sleeps */
    if (IS(watches_count)) { while (shared_turns < 3000000); flag = 1; }
    if (IS(counts_and_tries)) { for (; athread_try_join(); shared_turns++) usleep(100000); return 0; }
    if (IS(computes)) { while (time(0) < start + 4) x += 1; flag = 1; flags[0] = 1; }
    if (IS(computes_for_ever)) for (;;) x += 1; /* computes_for_ever */
    if (IS(awaits_alarm)) { signal(SIGALRM, raise_flag); ualarm(800000, 0); while (!flag) usleep(1000); }
    athread_join();
    puts("joined");
    return 0;
}

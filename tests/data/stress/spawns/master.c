/* program SPAWNS: every core must run every kernel, and memory must not grow after the first tenth.
 * The pool of workers gains a thread whenever no spare one is ready. That depends on the host's
 * scheduler, so a few new threads are allowed, with their memory. */
#include <athread.h>
#include <unistd.h>

#define MOST_NEW_THREADS 8
#define KILOBYTES_PER_THREAD 128

extern SLAVE_FUN(kernel)();
long runs[64];

static long status_field(const char *format)
{
    long value = -1;
    char line[200];
    FILE *file = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, file))
        sscanf(line, format, &value);
    fclose(file);
    return value;
}

int main(int argc, char **argv)
{
    long number, spawns = atol(argv[1]), start = 0, first_threads = 0, growth, new_threads;
    int core;
    athread_init();
    for (number = 1; number <= spawns; number++) {
        /* Pauses of every length catch the workers at each stage of going to sleep. */
        if (number % 499 == 0)
            usleep(lrand48() % (16 << lrand48() % 9));
        athread_spawn(kernel, (void *)number);
        /* A join would do a sleeping worker's job for it, and hide a lost wake-up. */
        if (number % 499 == 0)
            for (core = 0; core < 64; core++)
                while (*(volatile long *)&runs[core] != number)
                    usleep(1);
        /* A master that spins hands its cores to another thread, and takes them back in the join. */
        if (number % 101 == 0)
            while (*(volatile long *)&runs[number % 64] != number)
                ;
        athread_join();
        for (core = 0; core < 64; core++)
            if (runs[core] != number) {
                printf("core %d ran %ld of %ld kernels\n", core, runs[core], number);
                return 1;
            }
        if (number == spawns / 10) {
            first_threads = status_field("Threads: %ld");
            start = status_field("RssAnon: %ld");
        }
    }
    growth = status_field("RssAnon: %ld") - start;
    new_threads = status_field("Threads: %ld") - first_threads;
    printf("%ld spawns, %ld KB of growth, %ld new threads\n", spawns, growth, new_threads);
    return start <= 0 || new_threads > MOST_NEW_THREADS || growth > 256 + new_threads * KILOBYTES_PER_THREAD;
}

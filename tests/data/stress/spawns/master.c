/* program SPAWNS: every core must run every kernel, and memory must not grow after the first tenth. */
#include <athread.h>
#include <unistd.h>

extern SLAVE_FUN(kernel)();
long runs[64];

static long resident_kilobytes(void)
{
    long kilobytes = -1;
    char line[200];
    FILE *file = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, file))
        sscanf(line, "RssAnon: %ld", &kilobytes);
    fclose(file);
    return kilobytes;
}

int main(int argc, char **argv)
{
    long number, spawns = atol(argv[1]), start = 0, growth;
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
        if (number == spawns / 10)
            start = resident_kilobytes();
    }
    growth = resident_kilobytes() - start;
    printf("%ld spawns, %ld KB of growth\n", spawns, growth);
    return start <= 0 || growth > 256;
}

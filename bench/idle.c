/* Prints what a runtime with no job costs: resident kilobytes, and CPU seconds in one second. */
#include <athread.h>
#include <time.h>
#include <unistd.h>

extern void SLAVE_FUN(kernel)(void);

static long resident_kilobytes(void)
{
    long pages = 0;
    FILE *sizes = fopen("/proc/self/statm", "r");
    if (!sizes || fscanf(sizes, "%*d %ld", &pages) != 1) {
        perror("cannot read /proc/self/statm");
        exit(1);
    }
    fclose(sizes);
    return pages * sysconf(_SC_PAGESIZE) / 1024;
}

int main(void)
{
    long before = resident_kilobytes();
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    usleep(100000);
    clock_t start = clock();
    sleep(1);
    printf("%ld %.6f\n", resident_kilobytes() - before, (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}

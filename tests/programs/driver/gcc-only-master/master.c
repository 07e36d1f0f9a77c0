/* clang has neither nested functions nor variable-length members. */
#include <athread.h>

extern SLAVE_FUN(mark)();

static unsigned long rpcc()
{
    unsigned long time[1];
    asm("rtc %0"
        : "=r"(time[(0)])
        :);
    return time[0];
}

main()
{
    int cores = 64, i, total = 0;
    struct { int marks[cores]; } job;
    void add(int mark) { total += mark; }
    unsigned long start = rpcc();

    athread_init();
    athread_spawn(mark, job.marks);
    athread_join();
    asm volatile("memb\n\t" ::: "memory");
    for (i = 0; i < cores; i++)
        add(job.marks[i]);
    printf("total %d, the clock %s\n", total, rpcc() > start ? "runs" : "stands");
}

#include "cases.h"

double a[CORES][N], b[CORES][N], total;
int counts[CORES];
volatile int flags[CORES];

extern struct entry __start_kernels[], __stop_kernels[];
extern struct entry __start_masters[] __attribute__((weak)), __stop_masters[] __attribute__((weak));

int main(int argc, char **argv)
{
    static struct job job = {.n = N};
    job.a = malloc(sizeof a);
    job.b = calloc(CORES, ROW);
    for (int i = 0; i < CORES * N; i++) {
        job.a[i] = a[i / N][i % N] = i + 1;
    }
    athread_init();
    for (struct entry *at = __start_masters; at < __stop_masters; at++) {
        if (strcmp(at->name, argv[1]) == 0) {
            at->run(&job);
            return 0;
        }
    }
    for (struct entry *at = __start_kernels; at < __stop_kernels; at++) {
        for (int spawn = 0; spawn < 2 && strcmp(at->name, argv[1]) == 0; spawn++) {
#ifdef __SWEMU_PRO__
            __real_athread_spawn(at->run, &job, 1);
#else
            __real_athread_spawn(at->run, &job);
#endif
            athread_join();
            if (spawn == 1) {
                return 0;
            }
        }
    }
    return 3;
}

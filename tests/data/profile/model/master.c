/* Spawns one kernel for each property of the model, and prints what the cycle counters say. */
#include <athread.h>
#include <mpi.h>
#include <stdio.h>

#define KERNELS(X) X(chain) X(independent) X(divide) X(count) X(lone_load) X(barrier) X(ping_pong) X(flag) \
    X(ticket) X(lone_get) X(hidden_get) X(crowded_get) X(dual_issue) X(single_issue) X(late_operand)
#define DECLARE(name) extern void SLAVE_FUN(name)();
KERNELS(DECLARE)
DECLARE(anywhere) DECLARE(resident)

double data[64][1024] __attribute__((aligned(128)));
volatile long raised, tickets, released;
long cycles[64];

static long now(void)
{
    long value;
    asm volatile("rtc %0" : "=r"(value));
    return value;
}

static void from_anywhere(void *place)
{
    athread_spawn(anywhere, place);
    athread_join();
}

int main(int argc, char **argv)
{
    char on_stack[1024 + argc];
    long before;
    int i;

    MPI_Init(&argc, &argv);
    athread_init();
#define RUN(name) athread_spawn(name, 0); athread_join(); printf("%s %ld %ld\n", #name, cycles[0], cycles[63]);
    KERNELS(RUN)

    /* Where these lie must not depend on the run, nor on what was allocated before. */
    for (i = 0; i < 8; i++) {
        void *volatile noise = malloc(16 * (i + strlen(getenv("NOISE"))));
        from_anywhere(malloc(1024));
        from_anywhere(calloc(i ? 1024 : 1 << 22, 1));
        from_anywhere(realloc(noise, 2048));
        from_anywhere(on_stack);
    }

    before = now();
    athread_spawn(resident, 0);
    while (raised != 2) {
    }
    released = 1;
    athread_join();
    fprintf(stderr, "master %ld\n", now() - before);
    MPI_Finalize();
    return 0;
}

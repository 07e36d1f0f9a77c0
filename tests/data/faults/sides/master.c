#include <athread.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

extern SLAVE_FUN(calls)(), SLAVE_FUN(calls_own)();
extern double SLAVE_FUN(halve)(double);

double (*operation)(double);
double result;

static double hidden(double x) { return x + 1; }
double visible(double x) { return x + 2; }
static void on_crash(int number) { _exit(7); }

int main(int argc, char **argv)
{
#define IS(name) (strcmp(argv[1], #name) == 0)
    int *volatile nowhere = 0;
    if (IS(handles_crash)) signal(SIGSEGV, on_crash);
    if (IS(early_crash) || IS(handles_crash)) *nowhere = 1; /* early_crash */
    operation = IS(hidden) ? hidden : IS(visible) ? visible : IS(library) ? sqrt : slave_halve;
    athread_init();
    if (IS(spawns_master)) __real_athread_spawn(visible, 0); /* spawns_master */
    if (IS(own)) athread_spawn(calls_own, 0);
    else athread_spawn(calls, 0);
    athread_join();
    printf("joined %g\n", result);
    return 0;
}

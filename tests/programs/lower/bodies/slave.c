/* A function has three bodies, and must still seem to be one function. */
#include <setjmp.h>
#include <simd.h>
#include <slave.h>
#include <stdarg.h>

struct big {
    long words[9];
};

int twice(int), total(int, ...), next_number(void);
struct big reversed(struct big);
doublev4 scaled(doublev4, double);
extern int (*const table[])(int);
int old_style();

int replaced(void) __attribute__((weak));
int replaced(void)
{
    return 1;
}

static int interpret(const char *code)
{
    static void *const steps[] = {&&stop, &&add, &&twofold};
    int value = 0;
    goto *steps[*code - '0'];
add:
    value++;
    goto *steps[*++code - '0'];
twofold:
    value *= 2;
    goto *steps[*++code - '0'];
stop:
    return value;
}

static __thread_local jmp_buf back;

static __attribute__((noinline)) void leap(int turn)
{
    char frame[20000];
    sprintf(frame, "%d", turn);
    longjmp(back, frame[0]);
}

void kernel(int (*from_master)(int))
{
    struct big big = {{1, 2, 3, 4, 5, 6, 7, 8, 9}};
    double lanes[4];
    volatile int leaps = 0;
    if (_MYID != 0) {
        return;
    }
    printf("one address: %d %d\n", from_master == twice, table[0] == twice);
    printf("through pointers: %d %d\n", from_master(4), table[1](4));
    next_number();
    printf("one static: %d\n", next_number());
    printf("arguments: %d %ld %d\n", total(3, 1, 2, 3), reversed(big).words[0] + big.words[0], old_style(2, 1.5));
    simd_store(scaled(simd_set_doublev4(1, 2, 3, 4), 2), lanes);
    printf("vectors: %g\n", lanes[3]);
    printf("weak: %d\n", replaced());
    printf("labels: %d\n", interpret("12120"));
    setjmp(back);
    if (++leaps < 10) {
        leap(leaps);
    }
    printf("leaps: %d\n", leaps);
}

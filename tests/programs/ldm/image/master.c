#include <athread.h>

extern SLAVE_FUN(show)(), SLAVE_FUN(write_left)(), SLAVE_FUN(read_right)();
extern __thread_local long first[4];
extern __thread long plain[8];
long *from_master = first;
long results[64];

int main(void)
{
    long sum = 0;
    int core;
    athread_init();
    athread_spawn(show, 0);
    athread_join();
    athread_spawn(write_left, 0);
    athread_join();
    athread_spawn(read_right, 0);
    athread_join();
    for (core = 0; core < 64; core++) {
        sum += results[core];
    }
    printf("sum %ld\n", sum);
    printf("first at %#lx, plain[1] %ld on core 9\n", (long)from_master, h2ldm(plain[1], 9, 0));
    return 0;
}

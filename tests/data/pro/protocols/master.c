/* Runs the kernel that is named, and prints the sum of the cores' results. */
#include <crts.h>

extern void SLAVE_FUN(choose)(void *);
__uncached long results[64], mail[64];

int main(int count, char **arguments)
{
    long sum = 0;
    athread_spawn(choose, arguments[count - 1]);
    athread_join();
    for (int core = 0; core < 64; core++) {
        sum += results[core];
    }
    printf("sum %ld\n", sum);
    return 0;
}

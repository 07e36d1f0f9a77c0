#include <crts.h>

extern void SLAVE_FUN(count)(void *), SLAVE_FUN(set_modes)(void *), SLAVE_FUN(use_modes)(void *);
long tickets[2], guarded, swapped_long, right[64];
int added, swapped_word[2] = {-10, 77};

int main(void)
{
    long before, after, id, sum = 0;
    __asm__ volatile("rcid %0; and %0, 7, %0" : "=r"(id));
    __asm__ volatile("rtc %0" : "=r"(before));
    athread_spawn(count, 0);
    athread_join();
    athread_spawn(set_modes, 0);
    athread_join();
    athread_spawn(use_modes, 0);
    athread_join();
    __asm__ volatile("memb; rtc %0" : "=r"(after));
    for (int core = 0; core < 64; core++) {
        sum += right[core];
    }
    printf("group %ld, the clock runs %d, right %ld\n", id, after > before, sum);
    printf("faal %ld, faaw %d, casw %d %d, casl %ld\n", guarded, added, swapped_word[0], swapped_word[1], swapped_long);
    return 0;
}

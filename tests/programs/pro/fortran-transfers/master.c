#include <crts.h>

extern void slave_kernel_(void *);
int table[64][8];

int main(void)
{
    for (int i = 0; i < 64 * 8; i++) {
        table[i / 8][i % 8] = i;
    }
    athread_spawn(kernel_, table);
    athread_join();
    for (int core = 0; core < 64; core += 63) {
        printf("%d %d %d %d %d\n", table[core][0], table[core][1], table[core][2], table[core][3], table[core][4]);
    }
    return 0;
}

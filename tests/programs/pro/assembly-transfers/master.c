#include <crts.h>

extern void SLAVE_FUN(kernel)(void *);
long rows[64][8];

int main(void)
{
    int right = 0;
    for (int i = 0; i < 64 * 8; i++) {
        rows[i / 8][i % 8] = i;
    }
    athread_spawn(kernel, rows);
    athread_join();
    for (int core = 0; core < 64; core++) {
        for (int i = 0; i < 8; i++) {
            right += rows[core][i] == (core ^ 9 ^ 36) * 8 + i;
        }
    }
    printf("%d words are in their place\n", right);
    return 0;
}

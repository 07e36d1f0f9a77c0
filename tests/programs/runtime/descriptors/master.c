#include <athread.h>

extern SLAVE_FUN(transpose)();
int matrix[64][64], result[64][64], offset[1] = {10000};

int main(void)
{
    int i, j, wrong = 0;
    for (i = 0; i < 64 * 64; i++) matrix[i / 64][i % 64] = i;
    athread_init();
    athread_spawn(transpose, 0);
    athread_join();
    for (i = 0; i < 64; i++)
        for (j = 0; j < 64; j++) wrong += result[i][j] != matrix[j][i] + 10000;
    printf("%d wrong\n", wrong);
    return 0;
}

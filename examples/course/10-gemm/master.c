/* Step 10: the matrix product c = a b. */
#include "data.h"
#include "verdict.h"

double a[SIZE][SIZE] __attribute__((aligned(128)));
double b[SIZE][SIZE] __attribute__((aligned(128)));
double c[SIZE][SIZE] __attribute__((aligned(128)));
static double expected[SIZE][SIZE];

int main(void)
{
    for (int i = 0; i < SIZE; i++) {
        for (int j = 0; j < SIZE; j++) {
            a[i][j] = (i + 2 * j) % 7 - 3;
            b[i][j] = (3 * i + j) % 11 - 5;
        }
    }
    for (int i = 0; i < SIZE; i++) {
        for (int k = 0; k < SIZE; k++) {
            for (int j = 0; j < SIZE; j++) {
                expected[i][j] += a[i][k] * b[k][j];
            }
        }
    }
    athread_init();
    TRY(from_memory, c, expected);
    TRY(on_the_mesh, c, expected);
    athread_halt();
    return failures;
}

#include <stdio.h>

int main()
{
    int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads++;
    printf("%d threads\n", threads);
    return 0;
}

// Only g++ takes this conversion, and its optimiser must not assume that count() never ends.
#include <cstdio>
#include <cstdlib>

int count(int *steps, int limit)
{
    for (int i = 0; i < limit; i++)
        std::printf("step %d\n", ++*steps);
}

int main()
{
    int *steps = std::calloc(1, sizeof(int));
    count(steps, 2);
    std::printf("done\n");
    std::free(steps);
}

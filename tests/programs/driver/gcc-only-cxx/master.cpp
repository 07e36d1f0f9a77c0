// Only g++ takes this conversion, and its optimiser must not assume that count() never ends.
#include <cstdio>
#include <cstdlib>

// clang stumbles over later(), and the headers that might have cured that would clash with link.
int link = 2;

template <class T> T scaled(T n)
{
    return n * later();
}

int later()
{
    return 1;
}

int count(int *steps, int limit)
{
    for (int i = 0; i < limit; i++)
        std::printf("step %d\n", ++*steps);
}

int main()
{
    int *steps = std::calloc(1, sizeof(int));
    count(steps, scaled(link));
    std::printf("done\n");
    std::free(steps);
}

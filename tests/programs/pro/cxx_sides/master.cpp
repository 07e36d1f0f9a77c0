#include "both.hpp"

int plain_side() { return SIDE; }
int Square::side() const { return 10 * SIDE; }

void slave_report(int *);
void slave_prefixed(int *);
void slave_scale(long *, int);
template <class F, class... Ts> void slave_apply(std::tuple<F, Ts...> *);
template <int N> void slave_only_called(long *);
namespace grid2 {
template <class T, int N> void slave_fill(T *);
}

template <class F> static void launch(F *kernel, void *argument)
{
    __real_athread_spawn((void *)kernel, argument, 1);
    athread_join();
}

static long cells[64];

int main(int count, char **)
{
    show_sides(count);
    launch(slave_report, &count);
    launch(slave_prefixed, &count);
    printf("shared %ld %d\n", shared_count(), Box<int>::shared);

    launch(grid2::slave_fill<long, 3>, cells);
    auto call = std::make_tuple(&slave_scale, &cells[0], 5);
    launch(slave_apply<void (*)(long *, int), long *, int>, &call);
    launch(slave_only_called<7>, cells);
    printf("cells %ld %ld\n", cells[1], cells[63]);
}

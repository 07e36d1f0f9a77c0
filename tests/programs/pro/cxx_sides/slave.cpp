/* Each side keeps its own code and shares its data, and the master names template kernels with the prefix. */
#include "both.hpp"

int plain_side() { return SIDE; }
int Square::side() const { return 10 * SIDE; }

void report(int *index)
{
    if (CRTS_tid == 0) {
        show_sides(*index);
        shared_count() = 41;
    }
}

void slave_prefixed(int *)
{
    if (CRTS_tid == 1) {
        Box<int>::shared = 42;
    }
}

namespace grid2 {
template <class T, int N> void fill(T *cells) { cells[CRTS_tid] = N * CRTS_tid; }
template void fill<long, 3>(long *);
}

void scale(long *cells, int factor)
{
    auto multiply = [&](int i) { cells[i] *= factor; };
    multiply(CRTS_tid);
}

template <class F, class... Ts> void apply(std::tuple<F, Ts...> *call)
{
    std::apply([](F function, Ts... arguments) { function(arguments...); }, *call);
}
template void apply(std::tuple<void (*)(long *, int), long *, int> *);

template <int N> void only_called(long *cells) { cells[CRTS_tid] += N; }
void instantiate(long *cells) { only_called<7>(cells); }

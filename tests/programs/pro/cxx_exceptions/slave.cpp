/* An exception ends the frames that it passes over: together they would overflow LDM many times. */
#include <crts.h>
#include <stdexcept>
#include <vector>

struct Failure : std::runtime_error {
    int depth;
    explicit Failure(int at) : std::runtime_error("failure"), depth(at) {}
};

struct Counter {
    long &count;
    ~Counter() { count++; }
};

__thread_local char *volatile last_array;

__attribute__((noinline)) static void descend(int depth, long &unwound)
{
    char array[16000];
    Counter counter{unwound};
    last_array = array;
    if (depth == 3) {
        CRTS_ssync_array(); /* not for order: the cores' exceptions interleave */
        throw Failure(depth);
    }
    descend(depth + 1, unwound);
}

extern "C" void kernel(long *results)
{
    long unwound = 0, depths = 0, moved = 0;
    char *first = nullptr;
    for (int i = 0; i < 10; i++) {
        try {
            descend(0, unwound);
        } catch (const std::exception &caught) {
            CRTS_ssync_array(); /* not for order: so do their handlers */
            depths += dynamic_cast<const Failure &>(caught).depth + (caught.what()[0] == 'f');
        }
        first = first ? first : last_array;
        moved += last_array != first;
    }
    try {
        std::vector<int>(2).at(CRTS_tid) = 1;
    } catch (const std::out_of_range &) {
        depths += 1000;
    }
    results[CRTS_tid] = unwound + depths + 100000 * moved;
}

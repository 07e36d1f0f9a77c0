/* Waits that hide in members and destructors, and every kind of per-core variable that C++ adds. */
#include <atomic>
#include <crts.h>
#include <vector>

struct Flag {
    volatile long word;
    bool ready() const { return word != 0; }
};

struct Fetch {
    crts_rply_t reply = 0;
    Fetch(long *to, long *from) { CRTS_dma_iget(to, from, sizeof *to, &reply); }
    ~Fetch()
    {
        while (reply != 1) {
        }
    }
};

template <class T> struct Tile {
    static __thread_local T cells[4];
    static __thread_local std::vector<T> list;
};
template <class T> __thread_local T Tile<T>::cells[4];
template <class T> __thread_local std::vector<T> Tile<T>::list(2, 100);

inline __thread_local std::vector<long> inline_list(2, 1000);
thread_local std::vector<long> lazy_list(2, 10000);
__thread_local Flag flag;
static std::atomic<long> turn;

template <class T> static T *on_core(T *own, long core)
{
    return (T *)((long)own | core << 20 | 1L << 45);
}

extern "C" void kernel(long *results)
{
    int id = CRTS_tid;
    Tile<double>::cells[1] += id;
    flag.word = 0;
    CRTS_ssync_array();
    while (id < 63 && !flag.ready()) { /* not for order: this wait is the test */
    }
    if (id > 0) {
        on_core(&flag, id - 1)->word = 1;
    }
    while (turn.load() % 64 != 63 - id) { /* not for order: so is this one */
    }
    turn++;
    long before;
    Fetch(&before, &results[id]);
    results[id] = before + Tile<double>::cells[1] + Tile<int>::list[1]++ + inline_list[1]++ + lazy_list[1]++;
}

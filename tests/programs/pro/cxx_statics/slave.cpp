/* A shared object is constructed once, and an object in LDM once on each core. */
#include <crts.h>
#include <string>
#include <vector>

int constructions;

struct Shared {
    std::vector<long> values;
    explicit Shared(long value)
    {
        char text[600];
        snprintf(text, sizeof text, "%ld", value);
        values.assign(4, std::stol(text));
        constructions++;
    }
    virtual ~Shared() { fprintf(stdout, "destroyed %ld\n", values[0]); }
};

__thread_local int own_constructions;

struct Own {
    long *block;
    Own() : block((long *)ldm_malloc(sizeof *block))
    {
        *block = CRTS_tid;
        own_constructions++;
    }
    ~Own() { puts("never destroyed"); }
};

static Shared early(1000);
__thread_local Own single;
__thread_local Own pair[2];
__thread_local long derived = early.values[1] + *single.block;

static volatile long offered;

/* The first core waits here for the last one, and all others meanwhile wait for the first. */
static long slow_value()
{
    while (!offered) { /* not for order: the wait inside an initialiser is the test */
    }
    return offered;
}

extern "C" void kernel(long *results)
{
    if (CRTS_tid == 63 && !offered) {
        offered = 20000;
    }
    static Shared late(slow_value());
    static __thread_local Own local;
    results[CRTS_tid] = late.values[3] + derived + *pair[1].block + *local.block + 100000 * own_constructions;
    ++*local.block;
}

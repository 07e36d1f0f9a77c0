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

/* The cores that come second wait while the first one does. */
static long slow_value()
{
    long source = 20000, copy = 0;
    static long in_memory;
    CRTS_dma_put(&in_memory, &source, sizeof source);
    CRTS_dma_get(&copy, &in_memory, sizeof copy);
    return copy;
}

extern "C" void kernel(long *results)
{
    static Shared late(slow_value());
    static __thread_local Own local;
    results[CRTS_tid] = late.values[3] + derived + *pair[1].block + *local.block + 100000 * own_constructions;
    ++*local.block;
}

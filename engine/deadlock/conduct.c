#include "engine/deadlock/conduct.h"

#include <string.h>

/* A loop that leads to more calls than this counts as work. It also ends a recursion. */
enum {
    MOST_CALLS = 32
};

extern const char __start_swemu_conduct[] __attribute__((weak));
extern const char __stop_swemu_conduct[] __attribute__((weak));

static int conduct_of_function(const char *name, size_t bytes, int *calls);

static int conduct_of_summary(const char *summary, int *calls)
{
    int worst = *summary++ - '0';
    while (*summary == ' ' && worst != SWEMU_WORKS) {
        size_t bytes = strcspn(++summary, " ");
        int callee = conduct_of_function(summary, bytes, calls);
        worst = callee > worst ? callee : worst;
        summary += bytes;
    }
    return worst;
}

/* A name may be defined twice, and then either definition may be the one in use. */
static int conduct_of_function(const char *name, size_t bytes, int *calls)
{
    if (++*calls > MOST_CALLS) {
        return SWEMU_WORKS;
    }
    int worst = 0;
    for (const char *row = __start_swemu_conduct; row < __stop_swemu_conduct; row += strlen(row) + 1) {
        if (strncmp(row, name, bytes) == 0 && row[bytes] == ' ') {
            int conduct = conduct_of_summary(row + bytes + 1, calls);
            worst = conduct > worst ? conduct : worst;
        }
    }
    return worst ? worst : SWEMU_WORKS;
}

enum swemu_conduct conduct_of_loop(struct swemu_loop *loop)
{
    /* Cores that race here store the same value. */
    int conduct = __atomic_load_n(&loop->conduct, __ATOMIC_RELAXED);
    if (!conduct) {
        int calls = 0;
        conduct = conduct_of_summary(loop->summary, &calls);
        __atomic_store_n(&loop->conduct, conduct, __ATOMIC_RELAXED);
    }
    return conduct;
}

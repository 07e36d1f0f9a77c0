/* One master with six core groups. */
#include <crts.h>

extern void SLAVE_FUN(rotate)(void *), SLAVE_FUN(count)(void *), SLAVE_FUN(linger)(void *);
__uncached long cells[384], locked, counts[384], from_master;
volatile int flag;

static long sum(const long *values)
{
    long total = 0;
    for (int id = 0; id < 384; id++) {
        total += values[id];
    }
    return total;
}

int main(int argc, char **argv)
{
    athread_spawn(count, 1);
    athread_join();
    athread_init_cgs();
    athread_spawn_cgs(rotate, 0);
    CRTS_sync_master_array_share(0x3f);
    from_master = locked;
    CRTS_sync_master_array_share(0x3f);
    athread_join_cgs();
    printf("cells %ld %ld %ld, locked %ld\n", cells[0], cells[383], sum(cells), locked);
    athread_spawn_cgmask(0x24, count, 100);
    athread_spawn(count, 1);
    athread_join();
    athread_join_cgmask();
    printf("counts %ld %ld %ld %ld\n", counts[0], counts[128], counts[383], sum(counts));
    if (argc > 1) {
        athread_spawn_cgs(linger, atol(argv[1]));
        athread_join_cgs();
    }
    return 0;
}

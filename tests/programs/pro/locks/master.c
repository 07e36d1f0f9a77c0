#include <crts.h>

extern void SLAVE_FUN(kernel)(void *);
long counts[13][64], word, tickets, with_master, signals;
int amount;

static void *on_signal(void *pointer)
{
    signals += *(long *)pointer;
    return NULL;
}

int main(void)
{
    int64_t own = 0;
    CRTS_sig_user_init(on_signal);
    athread_spawn(kernel, 0);
    CRTS_mutex_lock_master_array();
    with_master += 1000;
    athread_mutex_unlock_master_array();
    CRTS_sync_master_array();
    printf("with the master %ld\n", with_master);
    with_master = 5;
    athread_sync_master_array();
    CRTS_sync_master_spe(9);
    printf("from core 9: %ld\n", with_master);
    athread_join();
    for (int lock = 0; lock < 13; lock++) {
        int blocks = 0;
        long total = 0;
        for (int block = 0; block < 64; block++) {
            blocks += counts[lock][block] > 0;
            total += counts[lock][block];
        }
        printf("%ld in %d\n", total, blocks);
    }
    printf("tickets %ld, amount %d, signals %ld\n", tickets, amount, signals);
    CRTS_mutex_lock(&own);
    printf("try a held lock: %d\n", CRTS_mutex_trylock(&own) != 0);
    CRTS_mutex_unlock(&own);
    printf("try a free lock: %d\n", CRTS_mutex_trylock(&own) != 0);
    return 0;
}

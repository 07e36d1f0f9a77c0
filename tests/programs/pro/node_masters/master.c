/* Two ranks of one node take turns at a file, under the node's lock and between its barriers. The link wraps
 * athread_join. */
#include <crts.h>
#include <unistd.h>

extern void SLAVE_FUN(kernel)(void *);
int __real_athread_join(void);
int place[2], joins;

int __wrap_athread_join(void)
{
    joins++;
    return __real_athread_join();
}

static int read_count(void)
{
    int count = 0;
    FILE *file = fopen("count", "r");
    if (file) {
        fscanf(file, "%d", &count);
        fclose(file);
    }
    return count;
}

int main(void)
{
    athread_spawn(kernel, 0);
    CRTS_athread_join();
    for (int round = 0; round < 20; round++) {
        CRTS_mutex_lock_node();
        int count = read_count();
        usleep(500);
        FILE *file = fopen("count", "w");
        fprintf(file, "%d", count + 1);
        fclose(file);
        CRTS_mutex_unlock_node();
    }
    CRTS_sync_node();
    if (CRTS_rank == 1) {
        printf("count %d, joins %d\n", read_count(), joins);
        printf("rank %d of %d on node %d, array %d\n", CRTS_node_rank, CRTS_node_size, athread_get_nodeid(),
               current_array_id());
        printf("core %d of %d\n", place[0], place[1]);
        unlink("count");
    }
    return 0;
}

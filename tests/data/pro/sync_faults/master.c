#include <crts.h>

extern void SLAVE_FUN(kernel)(void *);

int main(int argc, char **argv)
{
    if (strncmp(argv[1], "groups", 6) == 0) {
        athread_spawn_cgs(kernel, argv[1]); /* spawn_cgs */
        athread_join_cgs();
        return 0;
    }
    athread_spawn(kernel, argv[1]);
    if (strcmp(argv[1], "master") == 0) {
        CRTS_sync_master_array(); /* master */
    }
    athread_join();
    return 0;
}

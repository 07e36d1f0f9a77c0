/* Usage: PROGRAM KERNEL HOW. A kernel is faulty if HOW is 0, and each other number is a way to mend it. */
#include <crts.h>
#include <stdlib.h>
#include <string.h>

#define KERNELS(X) X(groups) X(through_other_group) X(shared_ldm) X(remote_pointer) X(unflushed) X(old_copy) X(long_steps)
#define DECLARE(name) extern void SLAVE_FUN(name)(void);
KERNELS(DECLARE)

long how, *block;

int main(int argc, char **argv)
{
    how = atoi(argv[2]);
    block = libc_uncached_malloc(64 * sizeof *block);
    int is_wide = strstr(argv[1], "group") != NULL;
    CRTS_init();
    if (is_wide) {
        athread_init_cgs();
    }
#define RUN(name)                       \
    if (strcmp(argv[1], #name) == 0) {  \
        if (is_wide) {                  \
            athread_spawn_cgs(name, 0); \
            athread_join_cgs();         \
        } else {                        \
            athread_spawn(name, 0);     \
            athread_join();             \
        }                               \
        return 0;                       \
    }
    KERNELS(RUN)
    return 3;
}

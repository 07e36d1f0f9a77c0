#include <athread.h>

extern SLAVE_FUN(plain)();
extern void SLAVE_FUN(prefixed)(void *);
int slave, results[5];

/* The slaves have a function of this name too. */
int side(void)
{
    return 1;
}

int slave_count(void)
{
    return 64;
}

int main(void)
{
    athread_init();
    athread_spawn(plain, 0);
    athread_join();
    __real_athread_spawn((void *)slave_prefixed, results);
    athread_join();
    printf("master: side %d, %d slaves\n", side(), slave_count());
    printf("slave: side %d, %d %d %d %d, data %d\n", results[0], results[1], results[2], results[3], results[4], slave);
    return 0;
}

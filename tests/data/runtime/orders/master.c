/* Prints, for each core, what a kernel saw that skipped its waits. */
#include <athread.h>

extern SLAVE_FUN(hurry)();
int one = 1, early_get[64], early_reply[64], put[64], waited[64];

static void show(const char *name, int *values)
{
    int i;
    printf("%s ", name);
    for (i = 0; i < 64; i++) printf("%d", values[i]);
    puts("");
}

int main(void)
{
    athread_init();
    athread_spawn(hurry, 0);
    athread_join();
    show("get", early_get);
    show("reply", early_reply);
    show("put", put);
    show("waited", waited);
    return 0;
}

/* A wrapper is master code: neither a slave's memcpy nor a DMA transfer goes through it. */
#include <athread.h>

extern SLAVE_FUN(copy)();
void *__real_memcpy(void *, const void *, size_t);
char first[1000] = "text", second[1000], third[1000];
volatile int bytes = 1000, wrapped;

void *__wrap_memcpy(void *to, const void *from, size_t size)
{
    wrapped++;
    return __real_memcpy(to, from, size);
}

int main()
{
    athread_init();
    athread_spawn(copy, 0);
    athread_join();
    memcpy(third, second, bytes);
    printf("%s %d\n", third, wrapped);
    return 0;
}

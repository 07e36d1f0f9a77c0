/* The master of the faulty kernels here: it spawns the one that its argument names. */
#define _GNU_SOURCE
#include <athread.h>
#include <dlfcn.h>
#include <sys/mman.h>

double field[64][128];
char *last_page;
int zero;

int main(int argc, char **argv)
{
    char name[100];
    last_page = mmap(0, 1 << 17, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(last_page + 4096, (1 << 17) - 4096, PROT_NONE);
    sprintf(name, "slave_%s", argv[1]);
    athread_init();
    __real_athread_spawn(dlsym(RTLD_DEFAULT, name), 0);
    athread_join();
    puts("joined");
    return 0;
}

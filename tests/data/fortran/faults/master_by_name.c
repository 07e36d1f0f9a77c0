#define _GNU_SOURCE
#include <athread.h>
#include <dlfcn.h>

void spawn_by_name_(const char *kernel)
{
    char name[100];
    sprintf(name, "slave_%s_", kernel);
#ifdef __SWEMU_PRO__
    __real_athread_spawn(dlsym(RTLD_DEFAULT, name), 0, 1);
#else
    __real_athread_spawn(dlsym(RTLD_DEFAULT, name), 0);
#endif
}

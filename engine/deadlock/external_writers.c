#include "engine/deadlock/external_writers.h"

#include "engine/host/image.h"
#include "engine/host/thread.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    INNERMOST_WORDS = 32, /* of a stack: enough to pass libc's frames */
};

static bool is_in_library(const void *address, const char *name)
{
    Dl_info library;
    return dladdr(address, &library) && strstr(library.dli_fname, name);
}

/* 0 unless the thread is blocked in a system call. */
static uintptr_t blocked_stack(const char *task)
{
    char text[300];
    snprintf(text, sizeof text, "/proc/self/task/%s/syscall", task);
    FILE *file = fopen(text, "re");
    bool has_line = file && fgets(text, sizeof text, file);
    if (file) {
        fclose(file);
    }
    /* The line ends in the stack pointer and the program counter. */
    char *last = has_line ? strrchr(text, ' ') : NULL;
    if (!last) {
        return 0;
    }
    *last = '\0';
    last = strrchr(text, ' ');
    return last ? strtoul(last, NULL, 16) : 0;
}

/* Open MPI's and PMIx's own threads sleep in libevent. A thread of the program that waits in MPI never does:
 * it polls. The stack is read through a file, since the thread may end meanwhile. */
static bool serves_mpi(const char *task, int memory)
{
    void *words[INNERMOST_WORDS];
    uintptr_t stack = blocked_stack(task);
    if (!stack || pread(memory, words, sizeof words, (off_t)stack) != sizeof words) {
        return false;
    }
    bool is_in_libevent = false;
    for (int i = 0; i < INNERMOST_WORDS; i++) {
        if (image_holds(words[i])) {
            return false;
        }
        is_in_libevent = is_in_libevent || is_in_library(words[i], "/libevent");
    }
    return is_in_libevent;
}

bool external_writers_include_threads(void)
{
    int count = -thread_count_own();
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks) {
        return true;
    }
    int memory =
        dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") ? open("/proc/self/mem", O_RDONLY | O_CLOEXEC) : -1;
    for (const struct dirent *task; (task = readdir(tasks));) {
        count += task->d_name[0] != '.' && !(memory >= 0 && serves_mpi(task->d_name, memory));
    }
    if (memory >= 0) {
        close(memory);
    }
    closedir(tasks);
    return count > 1;
}

bool external_writers_include_handlers(void)
{
    static const int from_outside[] = {SIGALRM, SIGVTALRM, SIGPROF, SIGUSR1, SIGUSR2, SIGCHLD,
                                       SIGIO,   SIGINT,    SIGTERM, SIGHUP,  SIGCONT, SIGXCPU};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof from_outside / sizeof *from_outside; i++) {
        sigaddset(&signals, from_outside[i]);
    }
    for (int number = 1; number <= SIGRTMAX; number++) {
        struct sigaction action;
        if ((number >= SIGRTMIN || sigismember(&signals, number)) && sigaction(number, NULL, &action) == 0 &&
            image_holds((void *)action.sa_handler)) {
            return true;
        }
    }
    return false;
}

/* The segments that carry Open MPI's messages and settings. Those of MPI windows have other names. */
static bool is_mpis_own(const char *mapping)
{
    return strstr(mapping, "/vader_segment.") || strstr(mapping, "/sm_segment.") ||
           strstr(mapping, "/dstor_") || strstr(mapping, "/pmix");
}

bool external_writers_share(const volatile void *word)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    bool shared = !maps;
    char *line = NULL;
    size_t room = 0;
    while (maps && getline(&line, &room, maps) > 0) {
        char *rest;
        uintptr_t start = strtoul(line, &rest, 16);
        uintptr_t end = strtoul(rest + 1, &rest, 16);
        bool holds = word ? (uintptr_t)word >= start && (uintptr_t)word < end : !is_mpis_own(rest);
        shared |= holds && strncmp(rest, " rw-s", 5) == 0;
    }
    free(line);
    if (maps) {
        fclose(maps);
    }
    return shared;
}

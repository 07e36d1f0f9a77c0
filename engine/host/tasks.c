#include "engine/host/tasks.h"

#include "engine/host/lock.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    LINE_BYTES = 256
};

static const char folder[] = "/proc/self/task";

int tasks_list(unsigned long ids[MOST_TASKS])
{
    DIR *tasks = opendir(folder);
    if (!tasks) {
        return -1;
    }
    int count = 0;
    for (const struct dirent *task; count < MOST_TASKS && (task = readdir(tasks));) {
        if (task->d_name[0] != '.') {
            ids[count++] = strtoul(task->d_name, NULL, 10);
        }
    }
    closedir(tasks);
    return count < MOST_TASKS ? count : -1;
}

int tasks_count(void)
{
    struct stat status;
    return stat(folder, &status) == 0 ? (int)status.st_nlink - 2 : 0;
}

unsigned long task_self(void)
{
    return (unsigned long)syscall(SYS_gettid);
}

static bool read_line(unsigned long id, const char *name, char line[LINE_BYTES])
{
    snprintf(line, LINE_BYTES, "%s/%lu/%s", folder, id, name);
    int file = open(line, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    ssize_t bytes = read(file, line, LINE_BYTES - 1);
    close(file);
    line[bytes > 0 ? bytes : 0] = '\0';
    return bytes > 0;
}

bool task_is_ours(unsigned long id)
{
    char name[LINE_BYTES];
    return read_line(id, "comm", name) &&
           fnmatch("@(swemu-watchdog|swemu-worker|cg[0-9]-core+([0-9]))\n", name, FNM_EXTMATCH) == 0;
}

/* The line is "running", or the number of a system call and then its arguments: see proc_pid_syscall(5). */
static enum task_state state_in(const char *line)
{
    long call;
    unsigned long time_limit;
    /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers */
    if (sscanf(line, "%ld %*x %*x %*x %lx", &call, &time_limit) != 2) {
        return TASK_BUSY;
    }
    switch (call) {
    case SYS_futex:
        return time_limit ? TASK_WAITS : TASK_BLOCKED;
#ifdef __x86_64__
    case SYS_pause:
#endif
    case SYS_rt_sigsuspend:
        return TASK_BLOCKED;
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
        return TASK_NAPS;
#ifdef __x86_64__
    case SYS_poll:
    case SYS_epoll_wait:
#endif
    case SYS_ppoll:
    case SYS_epoll_pwait:
        return TASK_SERVES;
    default:
        return TASK_BUSY;
    }
}

struct task_status task_status(unsigned long id)
{
    /* This is how pthread_getcpuclockid makes a thread's clock from its id. */
    clockid_t clock = (clockid_t)(~id << 3 | 6);
    struct timespec time;
    char line[LINE_BYTES];
    if (!read_line(id, "syscall", line) || clock_gettime(clock, &time) != 0) {
        return (struct task_status){TASK_GONE, 0};
    }
    return (struct task_status){state_in(line), (int64_t)time.tv_sec * SECOND + time.tv_nsec};
}

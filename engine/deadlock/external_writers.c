#include "engine/deadlock/external_writers.h"

#include "abi/mpi_init.h"
#include "engine/host/image.h"
#include "engine/host/tasks.h"
#include "engine/runtimes.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_IDS = MOST_TASKS
};

/* Threads by their ids, or mappings by their inodes. */
struct id_list {
    int count;
    unsigned long ids[MOST_IDS];
};

/* What MPI_Init has created. Open MPI's threads and segments carry its own messages and settings, and never
 * write the program's variables. The segments of MPI windows are mapped later. */
static struct id_list mpi_threads;
static struct id_list mpi_mappings;
static atomic_bool mpi_is_listed;

static struct id_list threads_before_mpi;
static struct id_list mappings_before_mpi;
static int own_threads_before_mpi;

static bool add_id(struct id_list *list, unsigned long id)
{
    if (list->count == MOST_IDS) {
        return false;
    }
    list->ids[list->count++] = id;
    return true;
}

static void remove_ids(struct id_list *list, const struct id_list *unwanted)
{
    for (int i = list->count - 1; i >= 0; i--) {
        for (int k = 0; k < unwanted->count; k++) {
            if (list->ids[i] == unwanted->ids[k]) {
                list->ids[i] = list->ids[--list->count];
                break;
            }
        }
    }
}

/* These two return whether the list is complete. */

static bool list_threads(struct id_list *list)
{
    int count = tasks_list(list->ids);
    list->count = count > 0 ? count : 0;
    return count >= 0;
}

/* The writable shared mappings: the one that holds the word, or all if that is NULL. */
static bool list_mappings(struct id_list *list, const volatile void *word)
{
    list->count = 0;
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps) {
        return false;
    }
    bool fits = true;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, maps) > 0;) {
        unsigned long start, end, inode;
        /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers */
        if (sscanf(line, "%lx-%lx rw-s %*s %*s %lu", &start, &end, &inode) == 3 &&
            (!word || (uintptr_t)word - start < end - start)) {
            fits &= add_id(list, inode);
        }
    }
    free(line);
    fclose(maps);
    return fits;
}

void swemu_mpi_init_begin(void)
{
    bool is_listed = list_threads(&threads_before_mpi) && list_mappings(&mappings_before_mpi, NULL);
    own_threads_before_mpi = is_listed ? runtimes_count_threads() : -1;
}

void swemu_mpi_init_end(void)
{
    /* A new thread is surely MPI's only if nobody else could have started one meanwhile. */
    int own = runtimes_count_threads();
    if (own == own_threads_before_mpi && threads_before_mpi.count == own + 1 &&
        !atomic_load_explicit(&mpi_is_listed, memory_order_relaxed) && list_threads(&mpi_threads) &&
        list_mappings(&mpi_mappings, NULL)) {
        remove_ids(&mpi_threads, &threads_before_mpi);
        remove_ids(&mpi_mappings, &mappings_before_mpi);
        atomic_store_explicit(&mpi_is_listed, true, memory_order_release);
    }
}

bool external_writers_include_threads(void)
{
    int own = runtimes_count_threads();
    struct id_list threads;
    bool is_listed = list_threads(&threads);
    if (atomic_load_explicit(&mpi_is_listed, memory_order_acquire)) {
        remove_ids(&threads, &mpi_threads);
    }
    return !is_listed || threads.count > own + 1;
}

/* A library cannot tell the program's code from other libraries'. Python always handles Ctrl-C. */
static bool program_handles(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 &&
           (image_holds((void *)action.sa_handler) ||
            (image_is_library() && number != SIGINT && action.sa_handler != SIG_DFL &&
             action.sa_handler != SIG_IGN));
}

bool external_writers_include_handlers(void)
{
    static const int from_outside[] = {SIGALRM, SIGVTALRM, SIGPROF, SIGUSR1, SIGUSR2, SIGCHLD,
                                       SIGIO,   SIGINT,    SIGTERM, SIGHUP,  SIGCONT, SIGXCPU};
    bool is_handled = false;
    for (size_t i = 0; i < sizeof from_outside / sizeof *from_outside; i++) {
        is_handled |= program_handles(from_outside[i]);
    }
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) {
        is_handled |= program_handles(number);
    }
    return is_handled;
}

bool external_writers_share(const volatile void *word)
{
    struct id_list mappings;
    bool is_listed = list_mappings(&mappings, word);
    if (!word && atomic_load_explicit(&mpi_is_listed, memory_order_acquire)) {
        remove_ids(&mappings, &mpi_mappings);
    }
    return !is_listed || mappings.count > 0;
}

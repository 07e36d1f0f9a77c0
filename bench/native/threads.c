/* The mock that Sunway projects write for themselves, in its best form: a pool of 64 pthreads that the kernel
 * schedules, with pthread barriers, and semaphores round the message queues. */
#include "athread.h"
#include "simd.h"
#include "slave.h"

#include <pthread.h>
#include <semaphore.h>

enum {
    CORES = 64,
    DEPTH = 16
};

static struct queue {
    doublev4 slots[DEPTH];
    sem_t room, filled;
    pthread_mutex_t senders;
    unsigned head, tail;
} queues[CORES][2];

__thread int _MYID;

static pthread_barrier_t start, end, meeting;
static void (*spawned)(struct job *);
static struct job *argument;

static void *core(void *id)
{
    _MYID = (int)(long)id;
    for (;;) {
        pthread_barrier_wait(&start);
        spawned(argument);
        pthread_barrier_wait(&end);
    }
    return NULL;
}

void athread_init(void)
{
    pthread_barrier_init(&start, NULL, CORES + 1);
    pthread_barrier_init(&end, NULL, CORES + 1);
    pthread_barrier_init(&meeting, NULL, CORES);
    for (long id = 0; id < CORES; id++) {
        for (struct queue *queue = queues[id]; queue < queues[id] + 2; queue++) {
            sem_init(&queue->room, 0, DEPTH);
            sem_init(&queue->filled, 0, 0);
            pthread_mutex_init(&queue->senders, NULL);
        }
        pthread_t thread;
        if (pthread_create(&thread, NULL, core, (void *)id) != 0) {
            fputs("cannot create the pool's threads\n", stderr);
            exit(1);
        }
    }
}

void native_spawn(void (*kernel)(struct job *), struct job *job)
{
    spawned = kernel;
    argument = job;
    pthread_barrier_wait(&start);
}

void athread_join(void)
{
    pthread_barrier_wait(&end);
}

void native_barrier(void)
{
    pthread_barrier_wait(&meeting);
}

void native_put(int along_column, doublev4 value, int destination)
{
    int receiver = along_column ? destination * 8 + _MYID % 8 : _MYID / 8 * 8 + destination;
    struct queue *queue = &queues[receiver][along_column];
    sem_wait(&queue->room);
    pthread_mutex_lock(&queue->senders);
    queue->slots[queue->tail++ % DEPTH] = value;
    pthread_mutex_unlock(&queue->senders);
    sem_post(&queue->filled);
}

doublev4 native_get(int along_column)
{
    struct queue *queue = &queues[_MYID][along_column];
    sem_wait(&queue->filled);
    doublev4 value = queue->slots[queue->head++ % DEPTH];
    sem_post(&queue->room);
    return value;
}

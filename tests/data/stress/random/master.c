/* program SEED KERNELS [MASTERS]: each master thread of each rank runs that many random kernels, and checks each
 * against a serial model. */
#include <athread.h>
#include <pthread.h>
#ifdef WITH_MPI
#include <mpi.h>
#else
#define MPI_Init(argc, argv)
#define MPI_Comm_rank(world, rank) (*(rank) = 0)
#define MPI_Allreduce(own, all, ...) (*(all) = *(own))
#define MPI_Barrier(world)
#define MPI_Finalize()
#endif

#include "plan.h"

extern SLAVE_FUN(kernel)();

static struct job jobs[4];
static int kernels;

static unsigned long model(const unsigned long *table, struct step s, int core, const unsigned long *before, int count)
{
    const unsigned long *from = table + s.offset;
    unsigned long hash = before[core];
    int k, me = place(s, core), words = s.words * s.blocks;
    for (k = 0; k < words; k++)
        if (s.action == GET)
            hash = mix(hash, from[core + k / s.words * (s.words + s.gap) + k % s.words]);
        else if (s.action == EXCHANGE)
            hash = mix(hash, before[core ^ s.core] + k);
        else if (s.action == BROADCAST && s.mask >> core / 8 & 1)
            hash = mix(hash, from[k]);
        else if (s.action == DEAL)
            hash = mix(hash, from[core / 8 + (k / s.words * 8 + core % 8) * s.words + k % s.words]);
    for (k = 0; s.action == ANNOUNCE && me != s.core % 8 && k < announcements(s); k++)
        hash = mix(hash, before[at(s, core, s.core)] + k);
    for (k = 0; s.action == RING && k <= s.words % 4; k++)
        hash = mix(hash, before[at(s, core, me + 8 - s.distance)] + k);
    for (k = 0; s.action == DAWDLE && core == s.core && k < 20 * s.offset; k++)
        hash = mix(hash, k);
    if (s.action == SUBSET && s.mask >> me & 1)
        hash = mix(hash, before[at(s, core, next_in_mask(s.mask, me))]);
    if (s.action == SPIN)
        hash = mix(hash, before[core ^ s.core]);
    return s.action == COUNT ? mix(hash, count) : hash;
}

static int agrees(struct job *job)
{
    unsigned long before[64], after[64];
    int index, core, count = job->counter = job->arrivals = 0;
    memcpy(after, job->hashes, sizeof after);
    athread_spawn(kernel, job);
    for (index = 0; index < job->steps; index++) {
        struct step step = draw(job->seed, index);
        memcpy(before, after, sizeof after);
        for (core = 0; step.action == COUNT && core < 64; core++)
            count += before[core] & 255;
        for (core = 0; core < 64; core++)
            after[core] = model(job->table, step, core, before, count);
    }
    athread_join();
    return memcmp(after, job->hashes, sizeof after) == 0;
}

static void *count_agreements(void *argument)
{
    struct job *job = argument;
    long k, good = 0;
    for (k = 0; k < TABLE_WORDS; k++)
        job->table[k] = mix(job->seed, k);
    memcpy(job->hashes, job->table, sizeof job->hashes);
    athread_init();
    for (k = 0; k < kernels; k++) {
        job->seed = mix(job->seed, k);
        job->steps = job->seed % 100;
        if (agrees(job))
            good++;
        else
            printf("kernel %ld, with seed %#lx: the slaves disagree with the model\n", k, job->seed);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return (void *)good;
}

int main(int argc, char **argv)
{
    pthread_t threads[4];
    int k, rank, good, total, masters = argc > 3 ? atoi(argv[3]) : 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    kernels = atoi(argv[2]);
    for (k = 0; k < masters; k++)
        jobs[k].seed = mix(atol(argv[1]), 4 * rank + k);
    for (k = 1; k < masters; k++)
        pthread_create(&threads[k], NULL, count_agreements, &jobs[k]);
    good = (long)count_agreements(jobs);
    for (k = 1; k < masters; k++) {
        void *more;
        pthread_join(threads[k], &more);
        good += (long)more;
    }
    MPI_Allreduce(&good, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d kernels agree\n", total);
    MPI_Finalize();
    return 0;
}

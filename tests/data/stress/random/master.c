/* program SEED KERNELS: each rank runs that many random kernels, and checks each against a serial model. */
#include <athread.h>
#ifdef WITH_MPI
#include <mpi.h>
#else
#define MPI_Init(argc, argv)
#define MPI_Comm_rank(world, rank) (*(rank) = 0)
#define MPI_Allreduce(own, all, ...) (*(all) = *(own))
#define MPI_Finalize()
#endif

#include "plan.h"

extern SLAVE_FUN(kernel)();

unsigned long table[TABLE_WORDS], slots[64][WORDS], hashes[64];
int counter;

static unsigned long model(struct step s, int core, const unsigned long *before, int count)
{
    unsigned long hash = before[core], *from = table + s.offset;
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
        else if (s.action == ANNOUNCE && me != s.core % 8)
            hash = mix(hash, before[at(s, core, s.core)] + k);
    for (k = 0; s.action == RING && k <= s.words % 4; k++)
        hash = mix(hash, before[at(s, core, me + 8 - s.distance)] + k);
    for (k = 0; s.action == DAWDLE && core == s.core && k < 20 * s.offset; k++)
        hash = mix(hash, k);
    if (s.action == SUBSET && s.mask >> me & 1)
        hash = mix(hash, before[at(s, core, next_in_mask(s.mask, me))]);
    return s.action == COUNT ? mix(hash, count) : hash;
}

static int agrees(struct job job)
{
    unsigned long before[64], after[64];
    int index, core, count = counter = 0;
    memcpy(after, hashes, sizeof after);
    athread_spawn(kernel, &job);
    for (index = 0; index < job.steps; index++) {
        struct step step = draw(job.seed, index);
        memcpy(before, after, sizeof after);
        for (core = 0; step.action == COUNT && core < 64; core++)
            count += before[core] & 255;
        for (core = 0; core < 64; core++)
            after[core] = model(step, core, before, count);
    }
    athread_join();
    return memcmp(after, hashes, sizeof after) == 0;
}

int main(int argc, char **argv)
{
    int k, rank, good = 0, total;
    struct job job;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    job.seed = mix(atol(argv[1]), rank);
    for (k = 0; k < TABLE_WORDS; k++)
        table[k] = mix(job.seed, k);
    memcpy(hashes, table, sizeof hashes);
    athread_init();
    for (k = 0; k < atoi(argv[2]); k++) {
        job.seed = mix(job.seed, k);
        job.steps = job.seed % 100;
        if (agrees(job))
            good++;
        else
            printf("rank %d, kernel %d: the slaves disagree with the model\n", rank, k);
        MPI_Allreduce(&good, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("%d kernels agree\n", total);
    MPI_Finalize();
    return 0;
}

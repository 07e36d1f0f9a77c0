/* Compares seeded rounds of transfers with a scalar model of where each word and each reply goes. */
#include "plan.h"

#include <crts.h>

extern void SLAVE_FUN(kernel)(void *);

static struct round actual, model;

static int is_one_of(int form, const int *forms)
{
    while (*forms >= 0 && *forms != form) {
        forms++;
    }
    return *forms >= 0;
}
#define IS(form, ...) is_one_of(form, (const int[]){__VA_ARGS__, -1})

static int reaches(const struct request *request, int from, int to)
{
    int form = request->form;
    if (form <= RMA_IGET) {
        return to == request->peer;
    }
    if (IS(form, BCAST, IBCAST, BCAST_OTHER, DMA_IBCAST)) {
        return 1;
    }
    if (IS(form, ROW_BCAST, ROW_IBCAST, ROW_BCAST_OTHER, ROW_IBCAST_OTHER, DMA_ROW_IBCAST)) {
        return to / 8 == from / 8;
    }
    if (IS(form, COL_BCAST, COL_IBCAST, COL_BCAST_OTHER, COL_IBCAST_OTHER, DMA_COL_IBCAST)) {
        return to % 8 == from % 8;
    }
    if (IS(form, ROW_MCAST, ROW_IMCAST, ROW_MCAST_OTHER, ROW_IMCAST_OTHER)) {
        return request->mask >> to / 8 & 1;
    }
    if (IS(form, COL_MCAST, COL_IMCAST, COL_MCAST_OTHER, COL_IMCAST_OTHER, OLD_COL_GET)) {
        return request->mask >> to % 8 & 1;
    }
    return to == from;
}

static void apply(int from, int index)
{
    const struct request *request = &model.requests[from][index];
    int form = request->form;
    int skips = IS(form, BCAST_OTHER, ROW_BCAST_OTHER, ROW_IBCAST_OTHER, COL_BCAST_OTHER, COL_IBCAST_OTHER,
                   ROW_MCAST_OTHER, ROW_IMCAST_OTHER, COL_MCAST_OTHER, COL_IMCAST_OTHER);
    model.states[from].local_replies +=
        IS(form, RMA_IPUT, RMA_IGET, IBCAST, ROW_IBCAST, ROW_IBCAST_OTHER, COL_IBCAST, COL_IBCAST_OTHER,
           ROW_IMCAST, ROW_IMCAST_OTHER, COL_IMCAST, COL_IMCAST_OTHER, IGET, OLD_GET, IPUT, OLD_PUT);
    model.states[from].remote_replies += form == OLD_COL_GET && !reaches(request, from, from);
    for (int to = 0; to < CORES; to++) {
        if (!reaches(request, from, to)) {
            continue;
        }
        model.states[to].remote_replies += form < GET || form >= DMA_IBCAST;
        for (int word = 0; word < request->words && !(skips && to == from); word++) {
            int place = word + (request->block ? word / request->block * request->gap : 0);
            if (IS(form, RMA_GET, RMA_IGET)) {
                model.states[from].received[from][index][word] = model.sources[to][word];
            } else if (IS(form, PUT, IPUT, OLD_PUT)) {
                model.output[from][index][place] = model.sources[from][word];
            } else {
                model.states[to].received[from][index][word] =
                    form < GET ? model.sources[from][word] : model.input[from][place];
            }
        }
    }
}

static void collect(int core)
{
    int collective = model.collective;
    int root = collective < DMA_ARRAY ? model.root : 0;
    int from = IS(collective, RMA_ROW, DMA_ROW)         ? core / 8 * 8 + root % 8
               : IS(collective, RMA_COLUMN, DMA_COLUMN) ? root % 8 * 8 + core % 8
                                                        : root;
    memcpy(model.states[core].collected, collective < DMA_ARRAY ? model.sources[from] : model.input[from],
           WORDS * sizeof(int));
}

static void draw(int number)
{
    memset(&model, 0, sizeof model);
    model.collective = number % COLLECTIVES;
    model.root = rand() % CORES;
    for (int core = 0; core < CORES; core++) {
        for (int word = 0; word < MEMORY_WORDS; word++) {
            model.sources[core][word % WORDS] = rand();
            model.input[core][word] = rand();
        }
        for (int index = 0; index < REQUESTS; index++) {
            int block = rand() % 6;
            model.requests[core][index] = (struct request){
                rand() % FORMS, rand() % (WORDS + 1), rand() % CORES, 1 + rand() % 255, block, block ? rand() % 4 : 0};
        }
    }
}

int main(int count, char **arguments)
{
    int rounds = count > 1 ? atoi(arguments[1]) : 0;
    srand(26010);
    for (int number = 0; number < rounds; number++) {
        draw(number);
        actual = model;
        for (int core = 0; core < CORES; core++) {
            collect(core);
            for (int index = 0; index < REQUESTS; index++) {
                apply(core, index);
            }
        }
        for (int core = 0; core < CORES; core++) {
            actual.counts[core][0] = model.states[core].local_replies;
            actual.counts[core][1] = model.states[core].remote_replies;
        }
        athread_spawn(kernel, &actual);
        athread_join();
        for (int core = 0; core < CORES; core++) {
            if (memcmp(&actual.states[core], &model.states[core], sizeof(struct state)) ||
                memcmp(actual.output[core], model.output[core], sizeof model.output[core])) {
                printf("round %d: core %d differs from the model\n", number, core);
                return 1;
            }
        }
    }
    printf("%d rounds agree\n", rounds);
    return 0;
}

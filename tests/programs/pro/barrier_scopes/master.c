#include "plan.h"

#include <crts.h>

extern void SLAVE_FUN(kernel)(void *);
struct step plan[STEPS];
int arrived[STEPS][64];
int too_early[64];

static unsigned long draw(void)
{
    static unsigned long state = 26010;
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    return state ^ state >> 32;
}

static void pair_off(int partner[64])
{
    int order[64] = {0};
    for (int i = 1; i < 64; i++) {
        int place = draw() % (i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    for (int i = 0; i < 64; i++) {
        partner[order[i]] = order[i ^ 1];
    }
}

int main(void)
{
    int arrivals = 0, early = 0;
    for (int i = 0; i < STEPS; i++) {
        plan[i].scope = draw() % SCOPES;
        plan[i].mask = draw() & 0xff;
        plan[i].skippers = draw();
        pair_off(plan[i].partner);
    }
    athread_spawn(kernel, 0);
    athread_join();
    for (int core = 0; core < 64; core++) {
        early += too_early[core];
        for (int i = 0; i < STEPS; i++) {
            arrivals += arrived[i][core];
        }
    }
    printf("%d arrivals, %d left too early\n", arrivals, early);
    return 0;
}

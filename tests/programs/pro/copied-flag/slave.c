/* A resident kernel polls a flag through a copy that stays in memory, and broadcasts a struct with padding. */
#include <crts.h>
#include "order.h"

extern __uncached struct order posted;
extern long totals[64];

void serve(void *unused)
{
    long total = 0;
    for (int round = 0; round < 3; round++) {
        struct order own;
        own.flag = 0;
        if (CRTS_tid == 0) {
            while (own.flag == 0) own.flag = posted.flag;
            asm volatile("memb" ::: "memory");
            own.amount = posted.amount;
        }
        CRTS_rma_bcast_coll(&own, &own, sizeof own, 0);
        total += own.amount;
        if (CRTS_tid == 0) posted.flag = 0;
    }
    CRTS_dma_put(&totals[CRTS_tid], &total, sizeof total);
}

/* After a barrier, every core of the model's set has arrived; under check, reading that is no race. Random sets
 * skip their barrier, so one that is wider than the model's ends in a deadlock or lets a core go early. */
#include "plan.h"

#include <crts.h>

static int own_part(unsigned mask, int position)
{
    return (mask >> position & 1 ? mask : ~mask) & 0xff;
}

static void synchronise(const struct step *step)
{
    switch (step->scope) {
    case ARRAY: athread_ssync_array(); break;
    case ROW: CRTS_ssync_row(); break;
    case SPE8: CRTS_ssync_8spe(); break;
    case COLUMN: athread_ssync_col(); break;
    case HALF_COLUMN: CRTS_rid < 4 ? CRTS_ssync_col_left() : CRTS_ssync_col_right(); break;
    case PEER: CRTS_ssync_peer(step->partner[CRTS_tid]); break;
    case SPE2: CRTS_ssync_2spe(); break;
    case SPE4: CRTS_ssync_4spe(); break;
    case SPC1: CRTS_ssync_1spc(); break;
    case SPC2: CRTS_ssync_2spc(); break;
    case SPE16: CRTS_ssync_16spe(); break;
    case SPC4: CRTS_ssync_4spc(); break;
    case SPE32: CRTS_ssync_32spe(); break;
    case SPC8: CRTS_ssync_8spc(); break;
    case SHARED: CRTS_ssync_sldm(); break;
    case NODE: athread_ssync_node(); break;
    case ROW_MASK: athread_ssync(ROW_SCOPE, own_part(step->mask, CRTS_cid)); break;
    case COLUMN_MASK: athread_ssync(COL_SCOPE, own_part(step->mask, CRTS_rid)); break;
    default: athread_ssync(PP_SCOPE, step->partner[CRTS_tid]); break;
    }
}

void kernel(void *unused)
{
    int me = CRTS_tid;
    for (int i = 0; i < STEPS; i++) {
        const struct step *step = &plan[i];
        int lowest = 0;
        while (!meet(step, me, lowest)) {
            lowest++;
        }
        arrived[i][me] = 1;
        if (step->skippers >> lowest & 1) {
            continue;
        }
        synchronise(step);
        for (int other = 0; other < 64; other++) {
            too_early[me] += meet(step, me, other) && !arrived[i][other];
        }
    }
}

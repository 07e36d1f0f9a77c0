#include <slave.h>

extern long visits[64];
__thread_local long own_visits = 0;

void visit(long amount)
{
    own_visits += amount;
    visits[athread_get_id(-1)] = own_visits;
}

void visit_once(void *unused)
{
    visit(1);
}

void introduce(void *unused)
{
    if (CRTS_tid % 21 == 0) {
        ordered_printf("core %d of %d: row %d, column %d, cluster %d, back %d\n", _MYID, CRTS_pen, athread_get_rid(),
                       CRTS_smng_get_cid(), CRTS_spcn, CRTS_smng_get_tid_from_spc(CRTS_spc_tid));
    }
}

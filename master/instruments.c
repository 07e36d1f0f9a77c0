/* The calls of the machine's swlu and swperf libraries. Programs that use them build and run, but the host
 * has none of the events that they count: every count reads 0, except that the instructions-per-cycle pair
 * reads the cycle counter twice, so that a ratio of the two is defined. All are weak, as programs bring their
 * own stand-ins. */
#include "engine/core.h"
#include "engine/hooks.h"

static void do_nothing(void)
{
}

static void read_zero(long *count)
{
    *count = 0;
}

static void read_cycles_twice(long *instructions, long *cycles)
{
    *instructions = *cycles = (long)swemu_cycles();
}

/* A name for C and one for Fortran, on the master and on a slave. */
#define BIND(name, function)                                                            \
    extern __typeof__(function)(name) FORTRAN __attribute__((alias(#function)));        \
    extern __typeof__(function) name##_ FORTRAN __attribute__((alias(#function)));      \
    extern __typeof__(function) slave_##name FORTRAN __attribute__((alias(#function))); \
    extern __typeof__(function) slave_##name##_ FORTRAN __attribute__((alias(#function)))

#define COUNTER(event)                     \
    BIND(penv_##event##_init, do_nothing); \
    BIND(penv_##event##_count, read_zero)

BIND(swlu_debug_init, do_nothing);
BIND(swlu_prof_init, do_nothing);
BIND(swlu_prof_start, do_nothing);
BIND(swlu_prof_stop, do_nothing);
BIND(swlu_prof_print, do_nothing);

BIND(penv_slave_float_ipc_init, do_nothing);
BIND(penv_slave_float_ipc_count, read_cycles_twice);
COUNTER(slave1_halt_cycle_getr);
COUNTER(slave2_put);

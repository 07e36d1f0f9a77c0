#include <slave.h>

extern long loads, instructions, cycles;

void measure()
{
    if (_MYID == 0) {
        penv_slave2_gld_count(&loads);
        penv_slave_float_ipc_count(&instructions, &cycles);
    }
}

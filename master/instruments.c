/* What stands in for the machine's swlu and swperf libraries; the driver binds their names to these. The host
 * has none of the events that they count. */
#include "abi/hooks.h"

void swemu_counter_start(void)
{
}

void swemu_counter_read(long *count)
{
    *count = 0;
}

/* Not zero, since programs divide one by the other. */
void swemu_counter_pair(long *instructions, long *cycles)
{
    *instructions = *cycles = (long)swemu_cycles();
}

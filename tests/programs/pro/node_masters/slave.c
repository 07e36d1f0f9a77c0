#include <crts.h>

extern int place[2];

void kernel(void *unused)
{
    if (CRTS_tid == 5) {
        place[0] = CRTS_node_trank;
        place[1] = CRTS_node_tsize;
    }
}

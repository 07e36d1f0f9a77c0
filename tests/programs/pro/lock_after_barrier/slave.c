/* The cores leave a barrier together, so each reads the count before any has the lock. */
#include <crts.h>

extern volatile int count;
extern int seen[64];

void kernel(void *unused)
{
    CRTS_ssync_array();
    seen[CRTS_tid] = count;
    CRTS_smutex_lock_array();
    count++;
    CRTS_smutex_unlock_array();
}

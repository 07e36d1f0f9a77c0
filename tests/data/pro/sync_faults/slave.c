/* The argument picks a fault. A comment marks the line that its report must name. */
#include <crts.h>
#include <string.h>

#define IS(name) (strcmp(which, name) == 0)

void kernel(const char *which)
{
    int me = _MYID, value = 1;
    if (IS("skip") && me != 13) {
        CRTS_ssync_16spe(); /* skip */
    } else if (IS("lock") || IS("groups-lock")) {
        IS("lock") ? CRTS_smutex_lock_array() : CRTS_smutex_lock_node(); /* lock */
    } else if (IS("peer")) {
        CRTS_ssync_peer(me + 1); /* peer */
    } else if (IS("ring")) {
        CRTS_ssync_peer((me + 1) % 64); /* ring */
    } else if (IS("scope")) {
        athread_ssync(7, 0xff); /* scope */
    } else if (IS("half")) {
        CRTS_ssync_col_left(); /* half */
    } else if (IS("reduce")) {
        athread_redurt(&value, &value, 1, me == 5 ? CRTS_float : CRTS_int, OP_add, &value, 1); /* reduce */
    } else if (IS("slaves")) {
        CRTS_ssync_master_array(); /* slaves */
    } else if (IS("groups-node") && me != 200) {
        CRTS_ssync_node(); /* node */
    } else if (IS("groups-array") && me != 200) {
        CRTS_ssync_array(); /* array */
        CRTS_ssync_node();
    }
}

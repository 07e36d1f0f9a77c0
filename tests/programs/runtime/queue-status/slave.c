/* All cores of a row send far more than the queues hold to all others. Only the status registers keep that from
 * deadlock. */
#include "slave.h"

extern long sums[64];

void exchange(void)
{
    long sent = 0, got = 0, sum = 0, busy, value;
    while (sent < 7 * 300 || got < 7 * 300) {
        asm volatile("rcsr %0, 0x36" : "=r"(busy));
        if (!busy && sent < 7 * 300) {
            asm volatile("putr %0, %1" : : "r"(sent % 300), "r"((_COL + 1 + sent / 300) % 8));
            sent++;
            continue;
        }
        asm volatile("rcsr %0, 0x34" : "=r"(busy));
        if (!busy) {
            asm volatile("getr %0" : "=r"(value));
            sum += value;
            got++;
        }
    }
    sums[_MYID] = sum;
}

/* Step 8: each core holds one value. In every round, all need the sum of all, to move toward the mean. */
#include "data.h"
#include "verdict.h"

double values[64];
volatile double parts[64], total;
static double expected[64];

int main(void)
{
    for (int core = 0; core < 64; core++) {
        expected[core] = core * core;
    }
    for (int round = 0; round < ROUNDS; round++) {
        double sum = 0;
        for (int core = 0; core < 64; core++) {
            sum += expected[core];
        }
        for (int core = 0; core < 64; core++) {
            expected[core] += 0.01 * (sum / 64 - expected[core]);
        }
    }
    athread_init();
    TRY(through_memory, values, expected);
    TRY(through_registers, values, expected);
    athread_halt();
    return failures;
}

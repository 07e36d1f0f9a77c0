/* Host time in the chip's cycles. Programs that count cycles read the clock in their inner loops, so once the
 * rate of the processor's own counter is known, that takes the place of the system's clock. */
#ifndef SWEMU_ENGINE_CLOCK_H
#define SWEMU_ENGINE_CLOCK_H

#include <stdint.h>

uint64_t clock_cycles(void);

#endif

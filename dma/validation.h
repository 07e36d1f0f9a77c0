/* Checks a request as the hardware does, and also for a mistake that the hardware cannot see: an address
 * that is not in LDM. A request that fails stops the program. */
#ifndef SWEMU_DMA_VALIDATION_H
#define SWEMU_DMA_VALIDATION_H

#include "dma/transfer.h"

/* Stops the program if the running core's request is bad. An LDM address of another core becomes its own, as
 * on the machine. With `lenient`, the core's private memory counts as LDM: Fortran keeps its LDM data there.
 */
void transfer_validate(struct transfer *transfer, bool lenient);

/* The transfer has touched `address` in main memory, which is not mapped. */
_Noreturn void transfer_unmapped(struct core *issuer, const struct transfer *transfer, const void *address);

#endif

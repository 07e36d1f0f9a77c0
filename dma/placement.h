/* Moves the data of a transfer that has been validated, to where its mode and stride put each byte. It may
 * crash on main memory, so the caller records which transfer is moving. */
#ifndef SWEMU_DMA_PLACEMENT_H
#define SWEMU_DMA_PLACEMENT_H

#include "dma/transfer.h"

void transfer_copy(const struct core *issuer, const struct transfer *transfer);

#endif

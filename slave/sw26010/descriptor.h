/* The hardware's 128-bit DMA descriptor, followed by the whole reply address if dma.h filled it in. Unpacking
 * checks nothing: validate the transfer afterwards. */
#ifndef SWEMU_SLAVE_SW26010_DESCRIPTOR_H
#define SWEMU_SLAVE_SW26010_DESCRIPTOR_H

#include "dma/transfer.h"

/* Fills in everything but the two addresses and the site. */
void descriptor_unpack(struct transfer *transfer, uint64_t low, uint64_t high, uintptr_t reply);

#endif

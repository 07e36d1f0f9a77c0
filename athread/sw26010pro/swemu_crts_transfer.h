/* Part of crts.h: DMA, RMA and their reply words. */
#ifndef SWEMU_PRO_CRTS_TRANSFER_H
#define SWEMU_PRO_CRTS_TRANSFER_H

#ifdef __SWEMU_SLAVE__
typedef volatile int crts_rply_t;
#else
typedef volatile long crts_rply_t;
#endif
typedef volatile long athread_rply_t;

#endif

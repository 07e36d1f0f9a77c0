/* This hides the SW26010's header of the same name, whose descriptors the SW26010-Pro lays out in another
 * way. */
#error "dma.h is not supported on the SW26010-Pro; use CRTS_dma_get and its kin, from crts.h"

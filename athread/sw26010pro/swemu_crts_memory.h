/* Part of crts.h: the LDM heap, shared LDM, the data cache and the heaps of main memory. */
#ifndef SWEMU_PRO_CRTS_MEMORY_H
#define SWEMU_PRO_CRTS_MEMORY_H

#ifdef __SWEMU_SLAVE__
void *ldm_malloc(size_t);
void ldm_free(void *, size_t);
#endif

#endif

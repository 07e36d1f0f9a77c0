/* The LDM heap of a slave core. ldm_free takes the size that the block was allocated with. */
#ifndef SWEMU_LDM_MALLOC_H
#define SWEMU_LDM_MALLOC_H

#include <stddef.h>

#ifndef __SWEMU__
#define ldm_malloc slave_ldm_malloc
#define ldm_free slave_ldm_free
#define get_allocatable_size slave_get_allocatable_size
#endif

#pragma GCC visibility push(default)

void *ldm_malloc(size_t);
void ldm_free(void *, size_t);
size_t get_allocatable_size(void);

#pragma GCC visibility pop

#endif

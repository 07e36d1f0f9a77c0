/* What a slave's loads and stores cost outside its own LDM: those of main memory go through its data cache,
 * and those of shared LDM or of another core's cross the mesh. The functions handle the engine's events. */
#ifndef SWEMU_PROFILE_SW26010PRO_DATA_CACHE_H
#define SWEMU_PROFILE_SW26010PRO_DATA_CACHE_H

#include "engine/core.h"

/* These are for the running core. A kernel begins with an empty cache. */
void data_cache_begin_kernel(struct core *core);
void data_cache_end_kernel(struct core *core);
void data_cache_flush(struct core *core);

/* For timed code that runs outside any kernel. */
void data_cache_bypass(void);

void data_cache_set_uncached(const void *address, size_t bytes, bool is_uncached);

#endif

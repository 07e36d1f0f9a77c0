/* Stale reads. The data caches of the SW26010-Pro are not coherent, so order alone does not make a value
 * visible: the writer's cache may still hold it, or the reader's may hold the old one. Whether a line has
 * been evicted meanwhile is not known, so these are warnings. The caller must hold the serial lock. */
#ifndef SWEMU_CHECK_RACE_CACHE_H
#define SWEMU_CHECK_RACE_CACHE_H

#include "check/race/race.h"

/* Does nothing unless the job has a data cache. */
void cache_start(void);

/* The handlers of the events `cache_flushed` and `memory_uncached`. */
void cache_flushed(struct core *core);
void cache_set_uncached(const void *address, size_t bytes, bool is_uncached);

#endif

/* Who could write main memory besides a group and its master. Where the host does not say, the answer is yes,
 * so that no deadlock is ever claimed on a guess. */
#ifndef SWEMU_ENGINE_DEADLOCK_EXTERNAL_WRITERS_H
#define SWEMU_ENGINE_DEADLOCK_EXTERNAL_WRITERS_H

#include <stdbool.h>

/* Whether the program has more than one thread, leaving out the runtime's and those that MPI_Init started. */
bool external_writers_include_threads(void);

/* Whether the program handles a signal that may come from outside, such as an alarm. */
bool external_writers_include_handlers(void);

/* Whether another process can write the word; or, if that is NULL, any of the program's data. */
bool external_writers_share(const volatile void *word);

#endif

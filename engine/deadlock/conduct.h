/* What a loop's turns do, now that the functions it calls in other files are known. Each object file has
 * brought a summary of its own functions. */
#ifndef SWEMU_ENGINE_DEADLOCK_CONDUCT_H
#define SWEMU_ENGINE_DEADLOCK_CONDUCT_H

#include "abi/hooks.h"

/* Quick after the first call for a loop. */
enum swemu_conduct conduct_of_loop(struct swemu_loop *loop);

#endif

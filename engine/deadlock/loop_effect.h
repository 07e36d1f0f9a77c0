/* Decides at run time whether a wait loop has side effects, when it calls functions of other files. The
 * compiler leaves a summary of each function in its object file (see abi/hooks.h), and this follows the calls
 * through them. */
#ifndef SWEMU_ENGINE_DEADLOCK_LOOP_EFFECT_H
#define SWEMU_ENGINE_DEADLOCK_LOOP_EFFECT_H

#include "abi/hooks.h"

/* Quick after the first call for a loop. */
enum swemu_effect effect_of_loop(struct swemu_loop *loop);

#endif

/* Wait points: calls to the runtime in the loops that may be waiting for another core, a transfer or the
 * master. Cores are cooperative threads, so such a loop must yield. The calls go in once scalars are in
 * registers, and before the optimiser can hoist the load of a flag out of its loop. */
#ifndef SWEMU_COMPILER_LOWER_WAIT_POINTS_H
#define SWEMU_COMPILER_LOWER_WAIT_POINTS_H

#include "compiler/unit.h"

#include <llvm-c/Types.h>

void wait_points_insert(const struct unit *unit, LLVMModuleRef module);

#endif

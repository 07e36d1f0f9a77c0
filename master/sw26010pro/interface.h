/* The parts of crts.h that declare the master's calls, for the files that define them. */
#ifndef SWEMU_MASTER_SW26010PRO_INTERFACE_H
#define SWEMU_MASTER_SW26010PRO_INTERFACE_H

#include <stdint.h>

#pragma GCC visibility push(default)
#include "athread/sw26010pro/swemu_crts_identity.h"
#include "athread/sw26010pro/swemu_crts_launch.h"
#include "athread/sw26010pro/swemu_crts_sync.h"
#pragma GCC visibility pop

#endif

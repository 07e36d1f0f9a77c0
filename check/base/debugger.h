/* The checker's side of swemu debug --check. */
#ifndef SWEMU_CHECK_BASE_DEBUGGER_H
#define SWEMU_CHECK_BASE_DEBUGGER_H

#include "abi/finding.h"

/* Whether this is the rank that gdb runs. */
bool debugger_is_attached(void);

/* In that rank, prints a new finding and lets gdb stop. Elsewhere it does nothing. */
void debugger_show(const struct finding *finding);

#endif

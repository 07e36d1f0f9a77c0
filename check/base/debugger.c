#include "check/base/debugger.h"

#include "abi/options.h"
#include "engine/core.h"
#include "engine/process.h"

#include <limits.h>

/* gdb stops here, and goes to one of these cores, or to the master if there is none. */
EXPORTED uint64_t swemu_debug_finding_cores;
EXPORTED void swemu_debug_finding(void) __attribute__((noinline));

void swemu_debug_finding(void)
{
    __asm__ volatile("");
}

bool debugger_is_attached(void)
{
    return process_is_debugged() && process_rank() == option_number(OPTION_RANK, 0, INT_MAX, 0);
}

void debugger_show(const struct finding *finding)
{
    if (debugger_is_attached()) {
        finding_print(finding, stderr, wants_colour(stderr));
        swemu_debug_finding_cores = finding->cores;
        swemu_debug_finding();
    }
}

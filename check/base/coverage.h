/* Tells which functions are instrumented, from the list that the compiler leaves in the program. Other
 * code must be reported as `unchecked`, so that silence never passes for a clean run. */
#ifndef SWEMU_CHECK_BASE_COVERAGE_H
#define SWEMU_CHECK_BASE_COVERAGE_H

#include "check/base/access.h"

enum coverage {
    COVERAGE_CHECKED,
    COVERAGE_LIBRARY, /* libc, or the runtime */
    COVERAGE_NONE,
};

/* Classifies a function that is called or spawned at the site, and reports it if it is COVERAGE_NONE. */
enum coverage coverage_check(const void *function, site_t site, int thread);

/* Reports a master that spawns from code that is not instrumented. */
void coverage_check_master(site_t spawn);

/* Whether the core's kernel has run code that is not instrumented. Findings that such code could explain are
 * then warnings, or are left out. */
bool runs_unchecked_code(const struct core *core);
void coverage_set_unchecked(const struct core *core, bool unchecked);

/* Whether the master's code names this LDM variable, as h2ldm does. */
bool coverage_is_remote(const char *name);

#endif

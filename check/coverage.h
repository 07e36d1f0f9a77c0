/* Which slave code the checker can observe. Code that it cannot observe must be reported as `unchecked`, so
 * that silence never passes for a clean run. */
#ifndef SWEMU_CHECK_COVERAGE_H
#define SWEMU_CHECK_COVERAGE_H

#include "engine/host/site.h"

enum coverage {
    COVERAGE_OBSERVED,
    COVERAGE_LIBRARY, /* libc, or the runtime */
    COVERAGE_NONE,
};

/* Reports a function that is neither observed nor a library's, as called or spawned at the site. */
enum coverage coverage_check(const void *function, site_t site, int agent);

/* Reports a master that spawns from code that is not observed. */
void coverage_check_master(site_t spawn);

/* Whether the site is in the checked body of a function. */
bool coverage_observes(site_t site);

/* Whether the master's code names this LDM variable. */
bool coverage_is_remote(const char *name);

#endif

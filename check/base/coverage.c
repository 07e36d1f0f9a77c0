#include "check/base/coverage.h"

#include "check/base/findings.h"

#include <dlfcn.h>
#include <string.h>

enum {
    CACHE_ENTRIES = 1024,
};

extern const char __start_swemu_checked[] __attribute__((weak));
extern const char __stop_swemu_checked[] __attribute__((weak));

static const char *const runtime_prefixes[] = {
#define CALL(name, ...) name,
#include "abi/call_table.h"
#undef CALL
    "crts_", /* as Fortran spells it */
    "penv_",
    "swlu_",
    "dma_wait",
    "dma_barrier",
    "get_allocatable_",
    "get_slave_cache_size",
    "get_slave_ldmshare_size",
    "set_cache_size",
    "set_ldm_mode_size",
    "libc_aligned_",
    "libc_uncached_",
    "_sw_x",
    "cross_init",
    "cross_malloc",
    "cross_free",
    "ordered_printf",
    "__",
};

static bool unchecked_cores[CHIP_MOST_GROUPS][CHIP_CORES];

bool runs_unchecked_code(const struct core *core)
{
    return unchecked_cores[core->group->number][core->number];
}

void coverage_set_unchecked(const struct core *core, bool unchecked)
{
    unchecked_cores[core->group->number][core->number] = unchecked;
}

static bool is_listed(const char *name, bool remote)
{
    /* LLVM tells the bodies of a function apart by what follows a dot. */
    size_t length = strcspn(name, ".");
    for (const char *entry = __start_swemu_checked; entry < __stop_swemu_checked;
         entry += strlen(entry) + 1) {
        const char *listed = remote ? entry + 1 : without_prefix(entry);
        if ((*entry == SWEMU_CHECKED_REMOTE) == remote && strncmp(listed, name, length) == 0 &&
            strcspn(listed, ".") == length) {
            return true;
        }
    }
    return false;
}

bool coverage_is_remote(const char *name)
{
    static struct {
        const char *name;
        bool remote;
    } cache[CACHE_ENTRIES];
    size_t slot = (uintptr_t)name % CACHE_ENTRIES;
    if (name && cache[slot].name != name) {
        cache[slot].name = name;
        cache[slot].remote = is_listed(name, true);
    }
    return name && cache[slot].remote;
}

static enum coverage coverage_of(const char *name)
{
    if (is_listed(name, false)) {
        return COVERAGE_CHECKED;
    }
    for (size_t i = 0; i < sizeof runtime_prefixes / sizeof *runtime_prefixes; i++) {
        if (strncmp(name, runtime_prefixes[i], strcspn(runtime_prefixes[i], "*")) == 0) {
            /* Fortran's module procedures begin with two underscores too. */
            return strstr(name, "_MOD_") ? COVERAGE_NONE : COVERAGE_LIBRARY;
        }
    }
    return dlsym(RTLD_DEFAULT, name) ? COVERAGE_LIBRARY : COVERAGE_NONE;
}

enum coverage coverage_check(const void *function, site_t site, int thread)
{
    static struct cached_coverage {
        const void *function;
        const char *name;
        enum coverage coverage;
    } cache[CACHE_ENTRIES];
    if (!function) {
        return COVERAGE_LIBRARY;
    }
    struct cached_coverage *cached = &cache[((uintptr_t)function >> 3) % CACHE_ENTRIES];
    if (cached->function != function) {
        struct symbol symbol;
        *cached = (struct cached_coverage){function, NULL, COVERAGE_LIBRARY};
        if (symbol_at(function, &symbol)) {
            cached->name = without_prefix(symbol.name);
            cached->coverage = coverage_of(cached->name);
        }
    }
    struct finding *finding = cached->coverage == COVERAGE_NONE
                                  ? findings_open_as(KIND_UNCHECKED, SEVERITY_WARNING, function, site, thread)
                                  : NULL;
    if (finding) {
        finding_help(finding,
                     "its transfers, barriers and messages are checked, but not its loads, stores and waits");
        findings_report(finding, "%s is unchecked: gfortran or another compiler compiled it",
                        demangled(cached->name, (char[DEMANGLED_BYTES]){0}));
    }
    return cached->coverage;
}

void coverage_check_master(site_t spawn)
{
    static site_t last;
    if (spawn == last) {
        return;
    }
    last = spawn;
    struct finding *finding = findings_site_is_checked(spawn) || place_is_fortran(findings_place(spawn))
                                  ? NULL
                                  : findings_open(KIND_UNCHECKED, spawn, THREAD_MASTER);
    if (!finding) {
        return;
    }
    struct symbol symbol;
    if (symbol_at(spawn, &symbol)) {
        finding_help(
            finding,
            "what it reads and writes before the join is not seen, nor the blocks that it allocates");
        findings_report(finding, "the master's %s is unchecked: gfortran or another compiler compiled it",
                        demangled(symbol.name, (char[DEMANGLED_BYTES]){0}));
    } else {
        finding_help(finding, "link it without -s, and do not strip it");
        findings_report(
            finding,
            "the program has no symbols here, so its variables are unchecked, and its races only warn");
    }
}

/* bsub's command line, with one argument on each line. */
#include "chip/chip.h"
#include "cli/bsub/request.h"
#include "tests/fuzz/target.h"

#include <setjmp.h>

_Noreturn void __wrap_die(int status, const char *format, ...);
const char *__asan_default_options(void);

static jmp_buf refusal;

/* The linker sends the parser's refusals here, so that they do not end the process. */
_Noreturn void __wrap_die(int status G_GNUC_UNUSED, const char *format G_GNUC_UNUSED, ...)
{
    longjmp(refusal, 1);
}

/* The parser frees nothing before a refusal, since it expects the process to end. */
const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

static void parse(char **words)
{
    if (setjmp(refusal)) {
        return;
    }
    struct job_request request = request_parse(words);
    g_assert_true(request.ranks >= 1 && request.command[0]);
    g_assert_true(request.cores >= 0 && request.cores <= CHIP_CORES);
    g_assert_true(request.ranks_per_node * MAX(request.groups, 1) <= CHIP_MOST_GROUPS);
    g_slist_free(request.assignments);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    g_autofree char *text = g_strndup(bytes ? (const char *)data : "", bytes);
    g_auto(GStrv) words = g_strsplit(text, "\n", -1);
    const char *const *list = (const char *const *)words;
    if (!g_strv_contains(list, "-h") && !g_strv_contains(list, "--help") &&
        !g_strv_contains(list, "--version")) {
        parse(words);
    }
    return 0;
}

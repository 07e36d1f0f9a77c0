/* A suppression file is refused with a line number, or its entries can be matched. None hides a fault. */
#include "cli/report/check/suppression.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    g_autofree char *problem = NULL;
    g_autoptr(GArray) suppressions = suppressions_parse((const char *)data, bytes, &problem);
    if (!suppressions) {
        g_assert_true(g_ascii_isdigit(*problem));
        return 0;
    }
    static struct finding finding = {.place = {.file = "src/slave.c", .function = "kernel", .line = 12}};
    for (finding.kind = 0; finding.kind < KIND_COUNT; finding.kind++) {
        finding.severity = kind_rows[finding.kind].severity;
        bool hidden = suppressions_match(suppressions, &finding);
        g_assert_false(hidden && finding.severity == SEVERITY_FAULT);
    }
    return 0;
}

#include "abi/check_record.h"
#include "chip/chip.h"
#include "cli/report/check/format.h"

void write_summary(const struct verdict *verdict, FILE *stream)
{
    g_autoptr(GString) more = g_string_new(NULL);
    if (verdict->suppressed) {
        g_string_append_printf(more, ", %u suppressed", verdict->suppressed);
    }
    if (verdict->unfinished && !verdict->errors) {
        g_string_append_printf(more, ", but %u of %u processes were cut short", verdict->unfinished,
                               verdict->programs);
    }
    fprintf(stream, SUMMARY_FORMAT, verdict->errors, verdict->errors == 1 ? "" : "s", verdict->warnings,
            verdict->warnings == 1 ? "" : "s", more->str, verdict->peak_ldm_bytes, sw26010.ldm_bytes);
}

void write_text(const struct verdict *verdict, FILE *stream)
{
    bool colour = wants_colour(stream);
    for (unsigned i = 0; i < verdict->entries->len; i++) {
        const struct entry *entry = verdict->entries->pdata[i];
        finding_print(&entry->finding, stream, colour);
    }
    write_summary(verdict, stream);
}

#include "abi/xmath.h"

#include "abi/options.h"
#include "abi/record.h"
#include "engine/core.h"

bool xmath_is_used;

void swemu_xmath_record(void)
{
    xmath_is_used = true;
    struct record_writer record = {0};
    const char *folder = option_text(OPTION_RESULTS);
    if (folder && record_create(&record, folder, XMATH_RECORD, process_rank())) {
        fclose(record.file);
    }
}

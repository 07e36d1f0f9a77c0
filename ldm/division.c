#include "ldm/division.h"

#include "abi/options.h"
#include "engine/fault/fault.h"

#include <pthread.h>

enum {
    KB = 1024,
    DEFAULT_CACHE_KB = 32,
};

static struct ldm_division division;

static void refuse_on_other_chips(void)
{
    static const enum option_id options[] = {OPTION_CACHE_KB, OPTION_SHARE_MODE, OPTION_SHARE_KB};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (option_text(options[i])) {
            fault_raise(KIND_UNSUPPORTED, NULL, "leave these flags out, or build the program with swgcc",
                        "bsub's -cache_size and -ldm_share flags are for the SW26010-Pro, and this program "
                        "is for the %s",
                        this_chip->title);
        }
    }
}

static void divide(void)
{
    long ldm_kb = (long)(this_chip->ldm_bytes / KB);
    division.share_mode = SHARE_NONE;
    if (this_chip->features & CHIP_HAS_DATA_CACHE) {
        division.cache_bytes = (size_t)option_number(OPTION_CACHE_KB, 0, ldm_kb / 2, DEFAULT_CACHE_KB) * KB;
        division.share_bytes = (size_t)option_number(OPTION_SHARE_KB, 0, ldm_kb / 2, 0) * KB;
        division.share_mode = option_number(OPTION_SHARE_MODE, 0, SHARE_ALL_BY_ROW, SHARE_NONE);
    } else {
        refuse_on_other_chips();
    }
    division.private_bytes = this_chip->ldm_bytes - division.cache_bytes - division.share_bytes;
    if (division.private_bytes < this_chip->ldm_reserved_bytes) {
        fault_raise(KIND_LDM_OVERFLOW, NULL, "lower bsub's -cache_size or -ldm_share_size",
                    "a cache of %zu KB and a shared part of %zu KB leave no private LDM",
                    division.cache_bytes / KB, division.share_bytes / KB);
    }
    division.budget_bytes = division.private_bytes - this_chip->ldm_reserved_bytes;
}

const struct ldm_division *ldm_division(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, divide);
    return &division;
}

uint64_t ldm_sharing_cores(int core)
{
    int first_row = core / CHIP_SIDE & ~1;
    int column = core % CHIP_SIDE;
    unsigned columns = 0xff;
    switch (ldm_division()->share_mode) {
    case SHARE_NONE:
        return core_bit(core);
    case SHARE_CLUSTER:
        columns = 0x03U << (column & ~1);
        break;
    case SHARE_TWO_CLUSTERS:
        columns = 0x0fU << (column & ~3);
        break;
    case SHARE_FOUR_CLUSTERS:
        break;
    default:
        return UINT64_MAX;
    }
    return cores_in_row(first_row, columns) | cores_in_row(first_row + 1, columns);
}

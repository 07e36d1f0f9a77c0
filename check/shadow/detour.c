#include "check/shadow/detour.h"

#include "check/shadow/marks.h"
#include "engine/host/image.h"
#include "ldm/scratchpad.h"

#include <string.h>

enum {
    ENTRIES = 4093, /* a prime, so that every stride spreads */
    ENTRY_BYTES = 64,
};

static const char *addresses[ENTRIES];
static bool has_entries;
static _Alignas(ENTRY_BYTES) char entries[ENTRIES][ENTRY_BYTES];

static bool is_in_ldm(const struct checked_access *access)
{
    const struct ldm_range *range = ldm_range_holding(&scratchpad, access->address);
    return range && access->bytes <= (size_t)(range->end - access->address);
}

/* The program may well work with what it keeps between two objects, and send it on by DMA. */
static bool is_unused_ldm(const struct checked_access *access)
{
    bool unused = is_in_ldm(access) && !ldm_range_holds(&scratchpad.host_stack, access->address);
    for (size_t i = 0; unused && i < words_in(access->address, access->bytes); i++) {
        unused = tag_at(access->address + i * WORD_BYTES) >= TAG_PRIVATE;
    }
    return unused;
}

ptrdiff_t detour_for(const struct checked_access *access)
{
    static _Alignas(ENTRY_BYTES) const char zeros[ENTRY_BYTES];
    size_t index = (uintptr_t)access->address % ENTRIES;
    if ((access->writes || addresses[index] == access->address) && is_unused_ldm(access)) {
        return 0;
    }
    if (access->writes) {
        addresses[index] = access->address;
        has_entries = true;
    }
    if (addresses[index] == access->address) {
        return (intptr_t)entries[index] - (intptr_t)access->address;
    }
    return is_in_ldm(access) || image_holds(access->address) ? 0
                                                             : (intptr_t)zeros - (intptr_t)access->address;
}

struct address_range detour_free_range(const struct checked_access *load, const struct ldm_object *object)
{
    const char *end = object->address + object->bytes;
    bool is_before = load->address < object->address;
    if (!is_in_ldm(load) || (!is_before && load->address + load->bytes <= end)) {
        return (struct address_range){load->address, load->address};
    }
    /* A load that lies partly in the object is outside it too. */
    const struct ldm_range *ldm = ldm_range_holding(&scratchpad, load->address);
    struct address_range range = {ldm->start, ldm->end};
    if (is_before && object->address + load->bytes - 1 < range.end) {
        range.end = object->address + load->bytes - 1;
    } else if (!is_before && end - load->bytes + 1 > range.start) {
        range.start = end - load->bytes + 1;
    }
    for (size_t i = 0; has_entries && i < ENTRIES; i++) {
        if (addresses[i] >= range.start && addresses[i] < load->address) {
            range.start = addresses[i] + 1;
        } else if (addresses[i] > load->address && addresses[i] < range.end) {
            range.end = addresses[i];
        }
    }
    return range;
}

void detour_widen(const struct checked_access *access, struct address_range *extent)
{
    while (extent->end >= access->address && extent->end < access->address + access->bytes &&
           is_unused_ldm(&(struct checked_access){.address = extent->end, .bytes = WORD_BYTES})) {
        extent->end += WORD_BYTES;
    }
}

void detour_keep(const char *address, const char *source, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += WORD_BYTES) {
        size_t index = (uintptr_t)(address + done) % ENTRIES;
        addresses[index] = address + done;
        has_entries = true;
        memcpy(entries[index], source + done, bytes - done < ENTRY_BYTES ? bytes - done : ENTRY_BYTES);
    }
}

uint32_t detour_read(const char *address)
{
    size_t index = (uintptr_t)address % ENTRIES;
    uint32_t word = 0;
    if (addresses[index] == address) {
        memcpy(&word, entries[index], sizeof word);
    } else if (in_slots(address) || image_holds(address)) {
        memcpy(&word, address, sizeof word);
    }
    return word;
}

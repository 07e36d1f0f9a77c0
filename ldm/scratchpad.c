#include "ldm/scratchpad.h"

#include "engine/fault.h"
#include "engine/options.h"
#include "engine/slot.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum {
    TABLES_PER_CORE = 3,
    TABLE_SKEW_OBJECTS = 8
};

_Thread_local struct scratchpad scratchpad;
atomic_bool ldm_window_is_used;

static struct ldm_object *tables[CHIP_GROUPS];
static bool stack_is_in_ldm;

/* The skew keeps the cores' tables out of each other's cache sets. */
static const size_t core_table_objects = TABLES_PER_CORE * LDM_TABLE_OBJECTS + TABLE_SKEW_OBJECTS;

void ldm_prepare(struct group *group)
{
    if (group->number == 0) {
        stack_is_in_ldm = option_number(OPTION_LDM_STACK, 0, 1, 1);
    }
    size_t bytes = CHIP_CORES * core_table_objects * sizeof(struct ldm_object);
    void *memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        host_failure(errno, "cannot map the tables of the slave cores' LDM (is ulimit -v too low?)");
    }
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    tables[group->number] = memory;
}

bool ldm_holds_stack(void)
{
    return stack_is_in_ldm;
}

void ldm_adopt(void)
{
    struct ldm_object *table = tables[this_core->group->number] + this_core->number * core_table_objects;
    scratchpad.statics.objects = table;
    statics_declare_all();

    char *heap = slot_heap(this_core);
    char *limit = heap + CHIP_LDM_BYTES - scratchpad.usage.static_bytes;
    scratchpad.heap = (struct ldm_part){heap, heap + SLOT_HEAP_BYTES, limit, table + LDM_TABLE_OBJECTS, 0};

    char *top = slot_stack_top(this_core);
    char *bottom = stack_is_in_ldm ? slot_stack(this_core) : top;
    scratchpad.stack = (struct ldm_part){bottom, top, top, table + 2 * LDM_TABLE_OBJECTS, 0};
}

size_t ldm_index_above(const struct ldm_part *part, const volatile void *address)
{
    size_t low = 0;
    for (size_t high = part->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (part->objects[middle].address <= (const char *)address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

struct ldm_object *ldm_insert(struct ldm_part *part, size_t index, struct ldm_object object)
{
    struct ldm_object *place = &part->objects[index];
    memmove(place + 1, place, (part->count++ - index) * sizeof *place);
    *place = object;
    return place;
}

void *ldm_widen(unsigned low_bits)
{
    const struct ldm_part *parts[] = {&scratchpad.stack, &scratchpad.statics, &scratchpad.heap};
    char *best = NULL;
    size_t best_bytes = SIZE_MAX;
    /* Several objects may match. A reply word is small, so the smallest is the likeliest. */
    for (size_t part = 0; part < sizeof parts / sizeof *parts; part++) {
        for (size_t i = parts[part]->count; i-- > 0;) {
            const struct ldm_object *object = &parts[part]->objects[i];
            size_t offset = (uint16_t)(low_bits - (uintptr_t)object->address);
            if (offset < object->bytes && object->bytes < best_bytes) {
                best = object->address + offset;
                best_bytes = object->bytes;
            }
        }
    }
    return best;
}

void ldm_note_usage(struct finding *finding, struct ldm_usage usage)
{
    finding_note(finding, (struct place){0}, "statics %zu + heap %zu + stack %zu = %zu of %d bytes",
                 usage.static_bytes, usage.heap_bytes, usage.stack_bytes, ldm_used_bytes(usage),
                 CHIP_LDM_BYTES);
}

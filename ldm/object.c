#include "ldm/object.h"

#include "engine/slot.h"
#include "ldm/scratchpad.h"

#include <string.h>

static const struct scratchpad *scratchpad_of(const struct core *core)
{
    return core == this_core ? &scratchpad : core_local(core, &scratchpad);
}

enum ldm_region ldm_region_of(const struct core *core, const volatile void *address)
{
    const struct scratchpad *pad = scratchpad_of(core);
    const struct ldm_part *part = ldm_part_holding(pad, address);
    return !part ? LDM_NONE : part == &pad->statics ? LDM_STATIC : part == &pad->heap ? LDM_HEAP : LDM_STACK;
}

static bool holds(const struct ldm_object *object, const volatile void *address)
{
    return (uintptr_t)address - (uintptr_t)object->address < object->bytes;
}

const struct ldm_object *ldm_object_at(const struct core *core, const volatile void *address)
{
    const struct scratchpad *pad = scratchpad_of(core);
    const struct ldm_part *part = ldm_part_holding(pad, address);
    if (part && part != &pad->stack) {
        size_t above = ldm_index_above(part, address);
        return above > 0 && holds(&part->objects[above - 1], address) ? &part->objects[above - 1] : NULL;
    }
    for (size_t i = pad->stack.count; i-- > 0;) {
        if (holds(&pad->stack.objects[i], address)) {
            return &pad->stack.objects[i];
        }
    }
    return NULL;
}

struct ldm_usage ldm_usage_of(const struct core *core)
{
    return scratchpad_of(core)->usage;
}

/* Compilers call a function's static "function.name" or "name.1". */
static void write_name(char *text, const char *name, size_t offset)
{
    const char *dot = strchr(name, '.');
    if (dot && dot != name && (dot[1] < '0' || dot[1] > '9')) {
        name = dot + 1;
    }
    int bytes = (int)strcspn(name + (name[0] == '.'), ".") + (name[0] == '.');
    snprintf(text, ADDRESS_NAME_BYTES, offset ? "%.*s+%zu" : "%.*s", bytes, name, offset);
}

const char *address_name(const struct core *core, const volatile void *address, char text[ADDRESS_NAME_BYTES])
{
    const struct core *owner = core_owning(address);
    const struct ldm_object *object = owner ? ldm_object_at(owner, address) : NULL;
    struct symbol symbol;
    if (object) {
        write_name(text, object->variable ? object->variable->name : "the ldm_malloc block",
                   (size_t)((const char *)address - object->address));
    } else if (symbol_at((const void *)address, &symbol)) {
        write_name(text, symbol.name, (size_t)((const char *)address - symbol.address));
    } else {
        snprintf(text, ADDRESS_NAME_BYTES, address ? "%#lx" : "NULL", (unsigned long)(uintptr_t)address);
    }
    if (object && owner != core) {
        size_t used = strlen(text);
        snprintf(text + used, ADDRESS_NAME_BYTES - used, " of core %d", owner->number);
    }
    return text;
}

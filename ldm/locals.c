#include "engine/events.h"
#include "engine/fault.h"
#include "ldm/scratchpad.h"

static size_t charged_bytes(const struct ldm_object *local)
{
    bool is_free =
        local->variable->flags & SWEMU_VARIABLE_FREE || scratchpad.stack.start == scratchpad.stack.end;
    return is_free ? 0 : local->bytes;
}

static _Noreturn void refuse(const struct ldm_object *local)
{
    const struct swemu_variable *variable = local->variable;
    struct finding *finding = fault_begin(KIND_LDM_OVERFLOW, local->site, "no room in LDM for %s (%zu bytes)",
                                          variable->name, local->bytes);
    if (variable->file && variable->line) {
        finding->place.file = variable->file;
        finding->place.line = variable->line;
    }
    ldm_note_usage(finding, scratchpad.usage);
    finding_help(finding, "use smaller arrays or shallower calls; without bsub -b, the stack is not in LDM");
    fault_end(finding);
}

void locals_overflow(site_t site)
{
    struct finding *finding = fault_begin(
        KIND_LDM_OVERFLOW, site, "the stack has overflowed: a frame is too large, or calls go too deep");
    ldm_note_usage(finding, scratchpad.usage);
    finding_help(finding, "look for a huge local array, or a recursion that does not end");
    fault_end(finding);
}

size_t swemu_frame_mark(void)
{
    return scratchpad.stack.count;
}

size_t swemu_frame_add(void *address, size_t bytes, const struct swemu_variable *variable)
{
    struct ldm_part *stack = &scratchpad.stack;
    size_t mark = stack->count;
    if (mark == LDM_TABLE_OBJECTS) {
        if (ldm_holds_stack()) {
            locals_overflow(CALLER_SITE());
        }
        return mark;
    }
    struct ldm_object *local = &stack->objects[mark];
    *local = (struct ldm_object){address, bytes, LDM_STACK, variable, CALLER_SITE()};
    size_t charge = charged_bytes(local);
    if (charge > CHIP_LDM_BYTES - ldm_used_bytes(scratchpad.usage)) {
        refuse(local);
    }
    scratchpad.usage.stack_bytes += charge;
    stack->count++;
    RAISE(object_created, this_core, local);
    return mark;
}

void locals_drop(size_t mark, site_t site)
{
    struct ldm_part *stack = &scratchpad.stack;
    while (stack->count > mark) {
        const struct ldm_object *local = &stack->objects[stack->count - 1];
        RAISE(object_destroyed, this_core, local, site);
        scratchpad.usage.stack_bytes -= charged_bytes(local);
        stack->count--;
    }
}

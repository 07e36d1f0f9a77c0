#include "engine/crash.h"
#include "engine/events.h"
#include "engine/fault.h"
#include "ldm/scratchpad.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* On the machine, what follows the last static is the unused heap, and programs get away with overrunning
 * into it. Here the runtime's own variables would follow, but for this; the library is linked after the
 * user's objects. Its last whole page is a guard, which stops a longer overrun. */
static _Thread_local char overrun_room[24 * 1024]
    __attribute__((section(SWEMU_LDM_SECTION), aligned(32), used));

extern void __asan_init(void) __attribute__((weak));
extern _Thread_local char __start_swemu_ldm[];
extern _Thread_local char __stop_swemu_ldm[];
extern void (*const __start_swemu_units[])(void) __attribute__((weak));
extern void (*const __stop_swemu_units[])(void) __attribute__((weak));

void swemu_ldm_declare(void *address, size_t bytes, const struct swemu_variable *variable)
{
    struct ldm_part *statics = &scratchpad.statics;
    size_t index = ldm_index_above(statics, address);
    bool is_known = index > 0 && statics->objects[index - 1].address == address;
    if (!is_known && bytes > 0 && statics->count < LDM_TABLE_OBJECTS) {
        ldm_insert(statics, index, (struct ldm_object){address, bytes, LDM_STATIC, variable, NULL});
    }
}

void *swemu_own_address(void *address)
{
    const struct core *owner = core_owning(address);
    return owner ? core_translate(owner, address, this_core) : address;
}

static bool same_overlay(const char *left, const char *right)
{
    return left == right || (left && right && strcmp(left, right) == 0);
}

static size_t overlay_bytes(const struct ldm_part *statics, const char *overlay)
{
    size_t bytes = 0;
    for (size_t i = 0; i < statics->count; i++) {
        bytes += same_overlay(statics->objects[i].variable->overlay, overlay) ? statics->objects[i].bytes : 0;
    }
    return bytes;
}

static size_t charge(const struct ldm_part *statics)
{
    size_t largest = 0;
    const char *counted = NULL;
    for (size_t i = 0; i < statics->count; i++) {
        const char *overlay = statics->objects[i].variable->overlay;
        if (overlay && !same_overlay(overlay, counted)) {
            size_t bytes = overlay_bytes(statics, overlay);
            largest = bytes > largest ? bytes : largest;
            counted = overlay;
        }
    }
    return overlay_bytes(statics, NULL) + largest;
}

static char *later(char *left, char *right)
{
    return left > right ? left : right;
}

/* Returns where the part of the section that may be touched ends. */
static char *guard_overrun_room(void)
{
    uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
    char *end = overrun_room + sizeof overrun_room;
    char *guard = end - (uintptr_t)end % page_bytes - page_bytes;
    /* The leak checker reads all thread-local storage. */
    bool is_guarded = guard > overrun_room && !__asan_init && mprotect(guard, page_bytes, PROT_NONE) == 0;
    /* The page falls differently in each core's slot, and the answer must not. */
    return is_guarded && end == __stop_swemu_ldm ? later(overrun_room, end - 2 * page_bytes)
                                                 : __stop_swemu_ldm;
}

void statics_blame_overrun(const volatile void *address, site_t site)
{
    const struct ldm_part *statics = &scratchpad.statics;
    if ((uintptr_t)address - (uintptr_t)overrun_room >= sizeof overrun_room || statics->count == 0) {
        return;
    }
    const struct ldm_object *last = &statics->objects[statics->count - 1];
    struct finding *finding =
        fault_begin(KIND_CRASH, site, "access %zu bytes past the last LDM static, which is %s",
                    (size_t)((const char *)address - last->address) - last->bytes, last->variable->name);
    finding_help(finding, "check the index; swemu check names the array that was left");
    crash_end(finding, site);
}

void statics_declare_all(void)
{
    struct ldm_part *statics = &scratchpad.statics;
    statics->start = __start_swemu_ldm;
    statics->end = __stop_swemu_ldm;
    for (void (*const *unit)(void) = __start_swemu_units; unit != __stop_swemu_units; unit++) {
        (*unit)();
    }

    /* Objects from an ordinary compiler declare nothing, so their part of the section is all that shows of
     * them. */
    size_t undeclared_bytes = (size_t)(statics->end - statics->start) - sizeof overrun_room;
    bool is_declared = __start_swemu_units != NULL;
    scratchpad.usage.static_bytes = is_declared ? charge(statics) : undeclared_bytes;
    if (scratchpad.usage.static_bytes > CHIP_LDM_BYTES) {
        fault_raise(KIND_LDM_OVERFLOW, NULL, "make the __thread_local arrays smaller",
                    "the LDM statics take %zu bytes, and a core has %d", scratchpad.usage.static_bytes,
                    CHIP_LDM_BYTES);
    }

    char *used_end = is_declared ? statics->start : statics->end - sizeof overrun_room;
    for (size_t i = 0; i < statics->count; i++) {
        used_end = later(used_end, statics->objects[i].address + statics->objects[i].bytes);
        RAISE(object_created, this_core, &statics->objects[i]);
    }
    char *limit = later(used_end, statics->start + CHIP_LDM_BYTES);
    char *room_end = guard_overrun_room();
    statics->limit = limit < room_end ? limit : room_end;
}

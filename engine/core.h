/* Slave cores and their groups. Every core has a slot of the same size and layout, which holds its stack, its
 * thread-local storage and its LDM, so one addition turns an address on one core into the same on
 * another. */
#ifndef SWEMU_ENGINE_CORE_H
#define SWEMU_ENGINE_CORE_H

#include "chip/chip.h"
#include "engine/host/site.h"

#include <stdatomic.h>

/* Marks a function or variable that programs may use. All others are local to the library. */
#define EXPORTED __attribute__((visibility("default")))

/* Marks a Fortran binding. Programs often bring their own, which then takes its place. */
#define FORTRAN __attribute__((visibility("default"), weak))

/* These begin the definition of a call, or of a binding, that no header of the runtime declares. */
#define DEFINE_CALL(declaration) \
    EXPORTED declaration;        \
    declaration
#define DEFINE_FORTRAN(declaration) \
    FORTRAN declaration;            \
    declaration
/* Binds a call that is the same in Fortran, whose arguments come by reference. */
#define IN_FORTRAN(name, binding) extern __typeof__(name)(binding) FORTRAN __attribute__((alias(#name)))
#define SAME_IN_FORTRAN(name) IN_FORTRAN(name, name##_)

/* Gives a call a second name. */
#define ALSO_CALLED(name, other) extern __typeof__(name)(other) EXPORTED __attribute__((alias(#name)))

struct core {
    struct group *group;
    int number; /* 0 to 63 */
    char *slot;
    void *kernel;        /* what it runs now, or ran last */
    void *listener_data; /* the listener's own */
    bool has_met;        /* it has been at a barrier since it last took a lock */
};

struct group {
    int number; /* from 0, within the process */
    struct core *cores[CHIP_CORES];
    void *listener_data;
};

/* The running core; NULL on a master. */
extern _Thread_local struct core *this_core;

/* The calling master's group; NULL before its athread_init. */
extern _Thread_local struct group *this_group;

/* All slots lie in one range, the groups one after the other. It is empty until the first athread_init. */
struct slot_range {
    char *base;
    size_t stride_bytes;
    size_t bytes;
};
extern struct slot_range slots;

/* The core whose slot holds the address, or NULL. */
struct core *core_owning(const volatile void *address);

static inline void *core_translate(const struct core *from, const volatile void *address,
                                   const struct core *to)
{
    return (char *)address + (to->slot - from->slot);
}

/* Lets the other cores run. It completes no transfer. */
void core_yield(void);

/* Makes blocked cores ready to run: see core_block in wait.h. */
void cores_wake(struct group *group, uint64_t cores);

/* The same for all 64, at a cost that does not grow with the number of workers. Use it only if
 * group_uses_generations says so. */
void cores_wake_all(struct group *group);
bool group_uses_generations(const struct group *group);

/* Makes a core abandon its kernel at its next wait point. Repeat it until the core has finished, and then
 * call it with `wanted` false. */
void core_cancel(struct core *core, bool wanted);
_Noreturn void core_abandon(void);

/* This process's MPI rank, or 0; and the job's number of ranks. */
int process_rank(void);
int process_count(void);

#endif

/* The call that sw5cc emits into a master's checked bodies wherever its thread may synchronise with another.
 */
#ifndef SWEMU_ABI_THREAD_HOOKS_H
#define SWEMU_ABI_THREAD_HOOKS_H

enum swemu_thread_act {
    SWEMU_THREAD_CREATES,
    SWEMU_THREAD_JOINS,
    SWEMU_THREAD_SYNCHRONISES, /* a lock, a barrier, an atomic or a volatile access, and so on */
};

/* It comes before the act, which is an enum swemu_thread_act. */
__attribute__((visibility("default"))) void swemu_check_thread(long act);

#endif

/* Ends the process when the host refuses something that the runtime needs, such as memory or a thread. */
#ifndef SWEMU_ENGINE_HOST_FAILURE_H
#define SWEMU_ENGINE_HOST_FAILURE_H

/* The exit status of a process that swemu ends, here or for a fault. */
enum {
    FAULT_STATUS = 1
};

/* `error` is an errno value, or 0. */
_Noreturn void host_failure(int error, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

#endif

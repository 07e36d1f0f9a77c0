#include "engine/process.h"

#include "abi/options.h"
#include "engine/deadlock/watchdog.h"
#include "engine/events.h"
#include "engine/fault/crash.h"
#include "engine/fault/fault.h"
#include "engine/host/lock.h"
#include "engine/slot.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int swemu_body;
const struct listener *listener;

static pid_t own_id;
static bool debugged;

int environment_number(const char *name, int otherwise)
{
    const char *text = getenv(name);
    long number = text ? strtol(text, NULL, 10) : -1;
    return number >= 0 && number < 1 << 24 ? (int)number : otherwise;
}

int process_rank(void)
{
    int launchers_rank = environment_number("PMIX_RANK", environment_number("PMI_RANK", 0));
    return environment_number("OMPI_COMM_WORLD_RANK", launchers_rank);
}

int process_count(void)
{
    return environment_number("OMPI_COMM_WORLD_SIZE", environment_number("PMI_SIZE", 1));
}

bool process_is_debugged(void)
{
    return debugged;
}

void listener_offer(const struct listener *candidate)
{
    const char *mode = option_text(OPTION_MODE);
    if (mode && strcmp(mode, candidate->mode) == 0) {
        listener = candidate;
    }
}

void process_finish(void)
{
    static bool finished;
    if (!finished && listener && listener->finish) {
        finished = true;
        listener->finish();
    }
}

static void at_exit(void)
{
    if (getpid() != own_id) {
        return;
    }
    /* A master that does not join must not outrun the report of its slave's fault. */
    if (fault_is_pending()) {
        fault_await();
    }
    /* The baton is not given back: cores that still run must not meet a listener that has finished. */
    serial_lock_acquire();
    process_finish();
}

static void on_quit(int number)
{
    (void)number;
    watchdog_ask_status();
}

__attribute__((constructor(LISTENER_PRIORITY + 1))) static void process_start(void)
{
    static const char *const modes[] = {"run", "debug", "check", "profile", NULL};
    debugged = option_choice(OPTION_MODE, modes) == 1;
    own_id = getpid();
    slots_lay_out();
    sigaction(SIGQUIT, &(struct sigaction){.sa_handler = on_quit, .sa_flags = SA_RESTART}, NULL);
    crash_handlers_install_early();
    atexit(at_exit);
    if (listener) {
        swemu_body = listener->body;
        if (listener->start) {
            listener->start();
        }
    }
    if (option_text(OPTION_TIMEOUT)) {
        watchdog_start();
    }
}

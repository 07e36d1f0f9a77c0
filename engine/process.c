#include "engine/process.h"

#include "abi/options.h"
#include "engine/events.h"
#include "engine/host/lock.h"

#include <stdlib.h>
#include <string.h>

const struct listener *listener;

static bool is_debugged;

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
    return is_debugged;
}

int64_t process_patience(void)
{
    static _Atomic int64_t patience;
    if (!LOAD_RELAXED(patience)) {
        STORE_RELAXED(patience, option_number(OPTION_PATIENCE, 1, 1000000, 10) * SECOND);
    }
    return LOAD_RELAXED(patience);
}

void process_read_mode(void)
{
    static const char *const modes[] = {"run", "debug", "check", "profile", NULL};
    is_debugged = option_choice(OPTION_MODE, modes) == 1;
}

void listener_offer(const struct listener *candidate)
{
    const char *mode = option_text(OPTION_MODE);
    if (mode && strcmp(mode, "debug") == 0 && option_number(OPTION_DEBUG_CHECK, 0, 1, 0)) {
        mode = "check";
    }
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

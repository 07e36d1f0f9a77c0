/* Where a core or a master is while it computes. The watchdog asks, and finds the answer later: a thread that
 * is running gives it in a signal handler, and a core that keeps yielding gives it as it does so. */
#ifndef SWEMU_ENGINE_DEADLOCK_SAMPLE_H
#define SWEMU_ENGINE_DEADLOCK_SAMPLE_H

#include "engine/state.h"

enum {
    SAMPLE_FRAMES = 24
};

struct sample {
    uint64_t registers; /* a hash of them all; 0 unless it was interrupted in the program's own code */
    int frame_count;
    site_t frames[SAMPLE_FRAMES];
};

enum sample_urgency {
    SAMPLE_WHEN_RUNNING, /* a thread in a system call is left alone, since a signal would cut its sleep short
                          */
    SAMPLE_AT_ONCE,
};

/* Call it on the runner's own thread. */
void sample_enrol(struct runner *runner);

/* On the watchdog. Asking forgets the last answer. */
void sample_ask(struct crew *crew, int agent, enum sample_urgency urgency);

/* NULL until the agent has answered. */
const struct sample *sample_answer(struct crew *crew, int agent);

/* On a core that finds its activity's `sample_stage` at SAMPLE_WANTED. */
void sample_self(void);

/* The innermost line of the user's own; its file is NULL if there is none. */
struct place sample_place(const struct sample *sample);

#endif

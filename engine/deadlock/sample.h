/* Samples the stack and registers of a PE that is computing, as a sampling profiler does. The watchdog asks,
 * and collects the sample later. A running thread takes it in a signal handler, and a core that keeps
 * yielding takes it at its next yield. */
#ifndef SWEMU_ENGINE_DEADLOCK_SAMPLE_H
#define SWEMU_ENGINE_DEADLOCK_SAMPLE_H

#include "engine/state.h"

enum {
    SAMPLE_FRAMES = 24,
    REPETITION_STATES = 16,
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

/* Call it on the worker's own thread. */
void sample_register(struct worker *worker);

/* On the watchdog. Asking forgets the last answer. */
void sample_ask(struct group_scheduler *scheduler, int pe, enum sample_urgency urgency);

/* NULL until the PE has answered. */
const struct sample *sample_answer(struct group_scheduler *scheduler, int pe);

/* On a core that finds its activity's `sample_stage` at SAMPLE_WANTED. */
void sample_self(void);

/* Code without wait points, such as Fortran, waits if its registers keep coming back to the same values. */
struct repetition {
    int repeats;
    int state_count;
    uint64_t states[REPETITION_STATES];
};

/* Returns whether the sample shows a known state. One that rules out a wait empties the list. */
bool repetition_add(struct repetition *repetition, const struct sample *sample);

bool repetition_is_sure(const struct repetition *repetition);

/* The innermost line of the user's own; its file is NULL if there is none. */
struct place sample_place(const struct sample *sample);

#endif

/* What the process knows of its mode and its MPI job. All of that comes from the launcher's variables, and
 * never from MPI. */
#ifndef SWEMU_ENGINE_PROCESS_H
#define SWEMU_ENGINE_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

/* A number that the launcher has put in the environment. */
int environment_number(const char *name, int otherwise);

/* Before main. Stops the program if SWEMU_MODE names no mode. */
void process_read_mode(void);

/* Whether it runs under swemu debug. */
bool process_is_debugged(void);

/* The nanoseconds after which a wait is reported as a stall. */
int64_t process_patience(void);

/* Tells the listener that the program is over, the first time. The caller holds the serial lock. */
void process_finish(void);

#endif

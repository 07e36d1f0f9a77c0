/* What lowering leaves in the IR for the observers to recognise. Marks are set and read with ir_mark and
 * ir_is_marked, and optimisation may drop them. */
#ifndef SWEMU_COMPILER_IR_MARKS_H
#define SWEMU_COMPILER_IR_MARKS_H

/* On a store that starts a local at zero, and is not the program's own. */
#define CLEARING_MARK "swemu.clearing"

/* On a load that lowering made volatile because a loop waits on it. */
#define BARE_WAIT_MARK "swemu.bare"

/* int swemu.poll(int countdown, int weight) calls swemu_poll when the countdown ends, and returns what is
 * left. */
#define POLL_HELPER "swemu.poll"

/* int swemu.guard(int holds) returns its argument, which chooses between the two versions of a loop. */
#define GUARD_MARK "swemu.guard"

/* A slave's casts between pointers and integers, as pure calls that the optimiser cannot fold. */
#define CAST_PREFIX "swemu.cast."
#define OFFSET_HELPER CAST_PREFIX "offset"   /* long (void *): the integer that the machine would give */
#define POINTER_HELPER CAST_PREFIX "pointer" /* void *(long) */

/* Begins the names of the functions that set an object file's variables up. They have a plain body only. */
#define SETUP_PREFIX "swemu_setup"

/* A function's attribute: the bytes to charge for each call, beside its locals that the runtime is told of.
 */
#define FRAME_BYTES_ATTRIBUTE "swemu-frame-bytes"

#endif

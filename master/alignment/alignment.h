/* What a transfer costs depends on where its data lies within a line of memory, and on the host that varies
 * from run to run. These wrappers, which sw5cc links with --wrap, put the heap and the master's stack in the
 * same place every time. Those of the heap are weak, so that a program may bring its own. */
#ifndef SWEMU_MASTER_ALIGNMENT_ALIGNMENT_H
#define SWEMU_MASTER_ALIGNMENT_ALIGNMENT_H

#include <stddef.h>

#define WRAPS(name) __asm__("__wrap_" #name) __attribute__((weak))
#define ORIGINAL(name) __asm__("__real_" #name)

/* Under profile, a block that begins on a line, or lies within one. In other modes a large block begins on a
 * vector, as programs expect of the machine's malloc, and a small one is NULL. So is any without memory. */
void *swemu_aligned_block(size_t bytes);

#endif

/* What the runtime does for the C++ code of slaves. */
#ifndef SWEMU_ABI_CXX_HOOKS_H
#define SWEMU_ABI_CXX_HOOKS_H

/* An array of `void (*)(void)`, which construct per-core variables. Each core runs all of them as the first
 * part of its first kernel, so they may do whatever a kernel may. */
#define SWEMU_CONSTRUCTORS_SECTION "swemu_constructors"

#endif

/* What the runtime does for the C++ code of slaves. */
#ifndef SWEMU_ABI_CXX_HOOKS_H
#define SWEMU_ABI_CXX_HOOKS_H

#include <stddef.h>

/* An array of `void (*)(void)`, which construct per-core variables. Each core runs all of them as the first
 * part of its first kernel, so they may do whatever a kernel may. */
#define SWEMU_CONSTRUCTORS_SECTION "swemu_constructors"

/* Stands in for operator new, in the C++ library too, if a program's slaves use that library. */
__attribute__((visibility("default"))) void *swemu_operator_new(size_t bytes);

#endif

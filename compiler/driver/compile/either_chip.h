/* Compiles a source when the command line does not say which chip it is for, as with `mpicc -c`. The likelier
 * chip is tried first, and the other if that fails. A master source that compiles for the SW26010, but may
 * mean something else on the SW26010-Pro, is compiled for both, and the link picks (see link/chip_choice.h).
 */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_EITHER_CHIP_H
#define SWEMU_COMPILER_DRIVER_COMPILE_EITHER_CHIP_H

#include "compiler/driver/compile/source.h"

/* `compile` compiles for the chip of the source's request, and prints its messages. The user sees those of
 * one chip only. */
GBytes *either_chip_compile(const struct source *source, GBytes *(*compile)(const struct source *));

#endif

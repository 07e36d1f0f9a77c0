/* Fortran, through gfortran. On the slaves' side its procedures get their slave_ prefix afterwards. */
#ifndef SWEMU_COMPILER_DRIVER_FORTRAN_H
#define SWEMU_COMPILER_DRIVER_FORTRAN_H

#include "compiler/driver/source.h"

/* Returns the object, or under GOAL_PREPROCESS the text; NULL after an error. */
GBytes *fortran_compile(const struct source *source);

#endif

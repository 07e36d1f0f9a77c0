/* A program that calls xMath says so at its start. That goes into a record too, since the profile cannot know
 * the time of those calls. */
#ifndef SWEMU_ABI_XMATH_H
#define SWEMU_ABI_XMATH_H

#include <stdbool.h>

#define XMATH_RECORD "xmath"

__attribute__((visibility("default"))) void swemu_xmath_record(void);

extern bool xmath_is_used;

#endif

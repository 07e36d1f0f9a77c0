/* What -S writes. swemu makes no Sunway assembly, so a listing is the finished object as text: a Makefile
 * that compiles in two steps gets the same object as one that takes a single step. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_LISTING_H
#define SWEMU_COMPILER_DRIVER_COMPILE_LISTING_H

#include <glib.h>
#include <stdbool.h>

GBytes *listing_write(GBytes *object);

/* `text` is followed by a NUL. */
bool listing_recognise(const char *text);

/* Returns the object, or NULL after an error about `path`. */
GBytes *listing_read(const char *path, const char *text);

#endif

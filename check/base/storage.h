/* The checker's own memory. Running out of it ends the program with a message. */
#ifndef SWEMU_CHECK_BASE_STORAGE_H
#define SWEMU_CHECK_BASE_STORAGE_H

#include <stddef.h>

void *storage_zeroed(size_t bytes);

/* Zeros that cost nothing until they are written. */
void *storage_reserve(size_t bytes);

/* Returns the array with room for the element at `index`, which is at most the capacity. It may have moved.
 */
void *storage_grow(void *array, size_t *capacity, size_t index, size_t element_bytes);

#endif

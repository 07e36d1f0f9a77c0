/* The program's executable as the dynamic loader has mapped it. Shared libraries are not part of it. */
#ifndef SWEMU_ENGINE_HOST_IMAGE_H
#define SWEMU_ENGINE_HOST_IMAGE_H

#include <stdbool.h>
#include <stdint.h>

bool image_holds(const void *address);

/* What was added to the file's addresses when it was loaded. */
uintptr_t image_bias(void);

/* Whether this text is part of a name that the executable takes from a shared library, or offers to one. */
bool image_links_name(const char *part);

#endif

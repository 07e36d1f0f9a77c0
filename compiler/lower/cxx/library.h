/* The host's C++ library, which serves both sides. It is not lowered, and its code belongs to neither side.
 */
#ifndef SWEMU_COMPILER_LOWER_CXX_LIBRARY_H
#define SWEMU_COMPILER_LOWER_CXX_LIBRARY_H

#include <stdbool.h>

/* Whether it, or a library that it needs, exports this symbol. False for a name that C code may take. */
bool cxx_library_has(const char *symbol);

/* The symbol as the source spells it, or a copy if it is not mangled. The caller frees it. */
char *cxx_demangle(const char *symbol);

#endif

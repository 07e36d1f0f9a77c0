/* The driver is one program with many names. The name that started it says which Sunway command it is. */
#ifndef SWEMU_COMPILER_DRIVER_COMMAND_TOOL_H
#define SWEMU_COMPILER_DRIVER_COMMAND_TOOL_H

#include "chip/chip.h"

enum role {
    ROLE_C,
    ROLE_CXX,
    ROLE_FORTRAN,
    ROLE_ASSEMBLER,
    ROLE_BINUTIL,
    ROLE_REFUSED,
};

enum trait {
    TRAIT_MPI = 1,
    TRAIT_GCC = 2,   /* of the vendor's later, GCC-based family */
    TRAIT_SLAVE = 4, /* compiles for the slaves unless told otherwise */
    TRAIT_OPENACC = 8,
    TRAIT_PRO = 16,         /* of the SW26010-Pro */
    TRAIT_EITHER_CHIP = 32, /* both machines have a command of this name */
};

#define NO_SINGLE_SOURCE \
    "swemu has no single-source C++ (swuc); put the kernels in a file of their own, compiled with -mslave"

struct tool {
    const char *name;
    enum role role;
    unsigned traits;
    const char *detail;
};

/* Any other name, such as a user's link called cc, gives sw5cc. */
const struct tool *tool_named(const char *name);

/* The path of a file of the installation, such as "include". The caller frees it. */
char *tool_file(const char *name);

/* The same for a file of which each chip has its own, such as "libathread" ".a". */
char *tool_chip_file(const struct chip *chip, const char *stem, const char *extension);

#endif

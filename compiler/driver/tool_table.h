/* Every command that the driver answers to, as TOOL(name, role, traits, detail). The build makes a link for
 * each row. `detail` is the host program that a ROLE_BINUTIL stands for, or why a ROLE_REFUSED cannot be had.
 */

/* clang-format off */
TOOL("sw5cc", ROLE_C, 0, NULL)
TOOL("sw5cc.new", ROLE_C, 0, NULL)
TOOL("sw5cc.old", ROLE_C, TRAIT_SLAVE, NULL)
TOOL("swcc", ROLE_C, 0, NULL)
TOOL("sw5gcc", ROLE_C, TRAIT_GCC, NULL)
TOOL("mpicc", ROLE_C, TRAIT_MPI, NULL)
TOOL("sw5CC", ROLE_CXX, 0, NULL)
TOOL("swg++453", ROLE_CXX, 0, NULL)
TOOL("sw5g++", ROLE_CXX, TRAIT_GCC, NULL)
TOOL("mpiCC", ROLE_CXX, TRAIT_MPI, NULL)
TOOL("mpicxx", ROLE_CXX, TRAIT_MPI, NULL)
TOOL("mpic++", ROLE_CXX, TRAIT_MPI, NULL)
TOOL("sw5f90", ROLE_FORTRAN, 0, NULL)
TOOL("sw5gfortran", ROLE_FORTRAN, TRAIT_GCC, NULL)
TOOL("mpif90", ROLE_FORTRAN, TRAIT_MPI, NULL)
TOOL("mpif77", ROLE_FORTRAN, TRAIT_MPI, NULL)
TOOL("sw5as", ROLE_ASSEMBLER, 0, NULL)
TOOL("sw5ld", ROLE_C, 0, NULL)
TOOL("swld453", ROLE_C, 0, NULL)
TOOL("swar", ROLE_BINUTIL, 0, "ar")
TOOL("sw5ar", ROLE_BINUTIL, 0, "ar")
TOOL("swranlib", ROLE_BINUTIL, 0, "ranlib")
TOOL("sw5ranlib", ROLE_BINUTIL, 0, "ranlib")
TOOL("sw5nm", ROLE_BINUTIL, 0, "nm")
TOOL("sw5size", ROLE_BINUTIL, 0, "size")
TOOL("sw5objdump", ROLE_BINUTIL, 0, "objdump")
TOOL("sw5readelf", ROLE_BINUTIL, 0, "readelf")
TOOL("sw5addr2line", ROLE_BINUTIL, 0, "addr2line")
TOOL("swacc", ROLE_REFUSED, 0,
     "swemu does not support OpenACC; sw5cc -host ignores the directives, and builds a serial program")
TOOL("swafort", ROLE_REFUSED, 0,
     "swemu does not support OpenACC; sw5f90 -host ignores the directives, and builds a serial program")
TOOL("swgcc", ROLE_REFUSED, 0,
     "this is the compiler of the SW26010-Pro, which swemu does not emulate; for the SW26010 use sw5gcc")
TOOL("sw9gcc", ROLE_REFUSED, 0,
     "this is the compiler of the SW26010-Pro, which swemu does not emulate; for the SW26010 use sw5gcc")
/* clang-format on */

# The compilers hide the macros that name the host's processor, but the C library and Linux lay out their types by
# them. So each of their headers that tests one gets a wrapper, which defines the macros for that header alone.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(host_macros __x86_64__)
else()
    set(host_macros __aarch64__ __AARCH64EL__)
endif()
list(JOIN host_macros "|" tests_host)
set(opening ${host_macros})
set(closing ${host_macros})
list(TRANSFORM opening REPLACE ".+" "#pragma push_macro(\"\\0\")\n#undef \\0\n#define \\0 1\n")
list(TRANSFORM closing REPLACE ".+" "#pragma pop_macro(\"\\0\")\n")
string(CONCAT wrapper ${opening} "#include_next <@header@>\n" ${closing})

set(wrappers ${SWEMU_BUILD_HOME}/host-include)
foreach(root ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
    set(patterns bits gnu sys asm asm-generic linux)
    list(TRANSFORM patterns REPLACE ".+" "${root}/\\0/*.h")
    file(GLOB_RECURSE headers RELATIVE ${root} ${patterns})
    foreach(header ${headers})
        file(READ ${root}/${header} text)
        if(text MATCHES "${tests_host}")
            file(CONFIGURE OUTPUT ${wrappers}/${header} CONTENT "${wrapper}" @ONLY)
        endif()
    endforeach()
endforeach()

# Programs are linked with GCC's OpenMP library, so clang reads GCC's header too. It knows the attribute `malloc` only
# without arguments.
execute_process(COMMAND gcc -print-file-name=include/omp.h OUTPUT_VARIABLE omp_header OUTPUT_STRIP_TRAILING_WHITESPACE)
file(CONFIGURE OUTPUT ${wrappers}/omp.h @ONLY CONTENT [[
#ifdef __clang__
#define __malloc__(deallocator)
#include "@omp_header@"
#undef __malloc__
#else
#include_next <omp.h>
#endif
]])
install(DIRECTORY ${wrappers} DESTINATION ${SWEMU_HOME})

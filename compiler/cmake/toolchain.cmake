# Makes the Sunway commands a whole project's compilers:
#   cmake --toolchain PREFIX/lib/cmake/swemu/toolchain.cmake [-DSWEMU_CHIP=sw26010pro] ...
# A source is master code unless its flags hold -slave or -mslave. The programs run here, so this is no
# cross-compilation.
get_filename_component(swemu_commands "${CMAKE_CURRENT_LIST_DIR}/../../swemu/bin" ABSOLUTE)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SWEMU_CHIP)
if("${SWEMU_CHIP}" MATCHES "^(sw26010)?$")
    set(swemu_names sw5cc sw5CC sw5f90)
elseif("${SWEMU_CHIP}" STREQUAL "sw26010pro")
    set(swemu_names swgcc swg++ swgfortran)
else()
    message(FATAL_ERROR "SWEMU_CHIP is '${SWEMU_CHIP}', and must be sw26010 or sw26010pro")
endif()
list(TRANSFORM swemu_names PREPEND "${swemu_commands}/")
list(POP_FRONT swemu_names CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_Fortran_COMPILER)
set(CMAKE_ASM_COMPILER "${CMAKE_C_COMPILER}")
set(swemu_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "The folder of swemuConfig.cmake")
unset(swemu_commands)
unset(swemu_names)

# Makes the Sunway commands a whole project's compilers:
#   cmake --toolchain PREFIX/lib/cmake/swemu/toolchain.cmake ...
# A source is master code unless its flags hold -slave. The programs run here, so this is no cross-compilation.
get_filename_component(swemu_commands "${CMAKE_CURRENT_LIST_DIR}/../../swemu/bin" ABSOLUTE)
set(CMAKE_C_COMPILER "${swemu_commands}/sw5cc")
set(CMAKE_ASM_COMPILER "${swemu_commands}/sw5cc")
set(CMAKE_CXX_COMPILER "${swemu_commands}/sw5CC")
set(CMAKE_Fortran_COMPILER "${swemu_commands}/sw5f90")
set(swemu_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "The folder of swemuConfig.cmake")
unset(swemu_commands)

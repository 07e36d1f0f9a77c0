# libmpi_wrappers, which call.h describes, and the mpi.h that goes with it. Neither needs MPI to be built.
add_library(mpi_wrappers STATIC call.c callbacks.c)
set_target_properties(mpi_wrappers PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${SWEMU_BUILD_HOME})
target_compile_options(mpi_wrappers PRIVATE -fexceptions -fno-function-sections -fno-sanitize=all)
target_link_libraries(mpi_wrappers PRIVATE strict)
add_custom_command(TARGET mpi_wrappers POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} ${SWEMU_GATHER_TEXT} $<TARGET_FILE:mpi_wrappers> VERBATIM)
install(TARGETS mpi_wrappers DESTINATION ${SWEMU_HOME})

function(add_mpi_wrappers name sections)
    add_library(${name} OBJECT wrappers.c)
    target_compile_definitions(${name} PRIVATE "SECTIONS=(${sections})" ${ARGN})
    target_compile_options(${name} PRIVATE -fexceptions -fno-function-sections -fno-sanitize=all -g1 -O1)
    target_link_libraries(${name} PRIVATE strict)
    target_sources(mpi_wrappers PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

add_mpi_wrappers(mpi3_c CALLS_OF_MPI_3+CALLS_DEPRECATED)
add_mpi_wrappers(mpi4_c CALLS_OF_MPI_4)
add_mpi_wrappers(mpi3_f08 CALLS_OF_MPI_3 FORTRAN_ENDING=_f08_)
add_mpi_wrappers(mpi4_f08 CALLS_OF_MPI_4 FORTRAN_ENDING=_f08_)
# Flags such as -fsecond-underscore change the ending.
foreach(ending "" _ __)
    add_mpi_wrappers(mpi3_fortran${ending} CALLS_OF_MPI_3+CALLS_DEPRECATED+CALLS_OF_MODULE FORTRAN_ENDING=${ending})
    add_mpi_wrappers(mpi4_fortran${ending} CALLS_OF_MPI_4 FORTRAN_ENDING=${ending})
endforeach()

# Not beside athread.h, where the host's own compiler would find it through pkg-config.
configure_file(include/mpi.h ${SWEMU_BUILD_HOME}/mpi/mpi.h COPYONLY)
install(FILES include/mpi.h DESTINATION ${SWEMU_HOME}/mpi)

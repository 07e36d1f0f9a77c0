# support/ becomes one file of bitcode for each chip. It is optimised now, so that little is left to do for each
# Fortran file, but its loops stay as they are written.
set(common assignment.c descriptors.c intrinsics.c statements.c)
list(TRANSFORM common PREPEND "-include${CMAKE_CURRENT_SOURCE_DIR}/support/")
foreach(chip sw26010 sw26010pro)
    set(bitcode ${SWEMU_BUILD_HOME}/fortran_${chip}.bc)
    add_custom_command(OUTPUT ${bitcode}
        COMMAND ${SWEMU_CLANG} -std=gnu11 -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -fwrapv
            -fno-strict-aliasing -fno-math-errno -ffp-contract=off -fno-stack-protector -Wall -D__SWEMU__ -D__SWEMU_SLAVE__
            -I${PROJECT_SOURCE_DIR} -isystem${PROJECT_SOURCE_DIR}/athread/${chip} -isystem${PROJECT_SOURCE_DIR}/athread
            -include swemu_prelude.h ${common} -MD -MF ${chip}.d -MT ${bitcode}
            -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/support/${chip}.c -o ${bitcode}
        DEPENDS support/${chip}.c
        DEPFILE ${chip}.d
        VERBATIM)
    add_custom_target(fortran_${chip} ALL DEPENDS ${bitcode})
    add_dependencies(sw5cc fortran_${chip})
    install(FILES ${bitcode} DESTINATION ${SWEMU_HOME})
endforeach()

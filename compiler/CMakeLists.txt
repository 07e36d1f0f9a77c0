# The compiler: its phases as a library, which unit tests and fuzzers link too, and the driver above them.
find_program(LLVM_CONFIG
    NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config
    DOC "The llvm-config of the LLVM to build with; libclang and clang come from the same installation")
if(NOT LLVM_CONFIG)
    message(FATAL_ERROR "llvm-config is missing: install llvm-dev, or set LLVM_CONFIG")
endif()
foreach(query version includedir libdir bindir)
    execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE llvm_${query}
        OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(llvm_version VERSION_LESS 19)
    message(FATAL_ERROR "swemu needs LLVM 19 or later, and ${LLVM_CONFIG} has ${llvm_version}")
endif()
execute_process(COMMAND ${LLVM_CONFIG} --link-shared --libfiles OUTPUT_VARIABLE llvm_library
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
foreach(file ${llvm_libdir}/libclang.so ${llvm_includedir}/clang-c/Index.h ${llvm_bindir}/clang)
    if(NOT EXISTS ${file})
        message(FATAL_ERROR "${file} is missing: install clang and libclang-dev for LLVM ${llvm_version}")
    endif()
endforeach()
set(SWEMU_CLANG ${llvm_bindir}/clang CACHE INTERNAL "The clang whose bitcode our LLVM reads")
# It may be installed later. Before release 20 it had another name.
if(llvm_version VERSION_LESS 20)
    set(flang_suffix -new)
endif()
set(SWEMU_FLANG ${llvm_bindir}/flang${flang_suffix} CACHE INTERNAL "The flang whose IR our LLVM reads")
set(SWEMU_LLVM_VERSION ${llvm_version} CACHE INTERNAL "The version of that LLVM")
pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)

file(GLOB_RECURSE phases CONFIGURE_DEPENDS front/*.c ir/*.c analysis/*.c lower/*.c isa/*.c observe/*.c)
file(GLOB fortran CONFIGURE_DEPENDS fortran/*.c)
add_library(compiler_phases STATIC diagnostic.c ${phases} ${fortran})
target_include_directories(compiler_phases SYSTEM PUBLIC ${llvm_includedir})
target_compile_definitions(compiler_phases PUBLIC SWEMU_CLANG="${SWEMU_CLANG}" SWEMU_FLANG="${SWEMU_FLANG}")
target_link_libraries(compiler_phases
    PRIVATE strict
    PUBLIC chips text PkgConfig::GLIB PkgConfig::LIBELF ${llvm_libdir}/libclang.so ${llvm_library} m)

add_subdirectory(driver)
add_subdirectory(fortran)
add_subdirectory(cmake)

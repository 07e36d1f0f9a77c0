#!/bin/bash
# The project that swemu new writes for the SW26010-Pro builds with make, the CMake package and the toolchain file.
. "$SWEMU_TESTS/harness/lib.sh"

run swemu new --chip sw9 project
expect_status 2
[ ! -e project ] || fail "a refused command wrote a project"
swemu new --chip sw26010pro project
cd project
swemu run make program test
run swemu check sh job.sh
expect_status 0
expect_stdout "0 of 100000 results are wrong"
run clangd --check=slave.c --check-lines=1
expect_stderr "All checks completed, 0 errors"

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(axpy C)
if(CMAKE_TOOLCHAIN_FILE)
    find_library(CMOCKA cmocka REQUIRED)
    add_executable(axpy master.c slave.c)
    set_source_files_properties(slave.c PROPERTIES COMPILE_OPTIONS -mslave)
endif()
find_package(swemu REQUIRED)
if(NOT CMAKE_TOOLCHAIN_FILE)
    swemu_add_executable(axpy CHIP sw26010pro MASTER master.c SLAVE slave.c)
endif()
enable_testing()
swemu_add_test(NAME axpy COMMAND axpy BSUB_FLAGS -cache_size 128)
END
cmake -B package -DCMAKE_PREFIX_PATH="$SWEMU_BUILD"
cmake -B toolchain --toolchain "$SWEMU_BUILD/lib/cmake/swemu/toolchain.cmake" -DSWEMU_CHIP=sw26010pro
for folder in package toolchain; do
    cmake --build "$folder"
    run ctest --test-dir "$folder" -V
    expect_stdout '"-cache_size" "128"'
    expect_stdout "0 of 100000 results are wrong"
done

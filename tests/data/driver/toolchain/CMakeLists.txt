cmake_minimum_required(VERSION 3.20)
project(user C ASM)

include(CheckIncludeFile)
check_include_file(athread.h HAVE_ATHREAD)
if(NOT HAVE_ATHREAD)
    message(FATAL_ERROR "no athread.h")
endif()

string(APPEND CMAKE_C_FLAGS " -host -OPT:IEEE_arith=2")
set_source_files_properties(slave.c PROPERTIES COMPILE_FLAGS "-slave -msimd")
add_library(kernels STATIC slave.c)
add_executable(program master.c)
target_link_libraries(program kernels -hybrid m_slave)

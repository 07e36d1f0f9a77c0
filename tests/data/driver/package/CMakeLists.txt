cmake_minimum_required(VERSION 3.21)
project(user C CXX)
find_package(swemu 0.1 REQUIRED)
enable_testing()

add_executable(ordinary ordinary.c)
add_library(settings INTERFACE)
target_compile_definitions(settings INTERFACE FACTOR=3)

swemu_add_executable(scale MASTER master.cpp both.c SLAVE slave.c both.c)
target_include_directories(scale PRIVATE include)
target_link_libraries(scale PRIVATE settings)

swemu_add_test(NAME one COMMAND scale "two words" "" "a;b")
swemu_add_test(NAME two COMMAND scale RANKS 2)
swemu_add_test(NAME checked COMMAND scale CHECK)

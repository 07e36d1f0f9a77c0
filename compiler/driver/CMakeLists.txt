# One executable, sw5cc, and a link to it for every other row of command/tool_table.h.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
string(REGEX MATCH "^[0-9]+" llvm_major ${SWEMU_LLVM_VERSION})
add_library(compiler_driver STATIC ${sources})
target_compile_definitions(compiler_driver PRIVATE SWEMU_LLVM_MAJOR="${llvm_major}"
    SWEMU_HOST_LIBRARIES="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
target_link_libraries(compiler_driver PRIVATE strict PkgConfig::ZLIB PUBLIC compiler_phases ${CMAKE_DL_LIBS})

include(host_headers.cmake)

set(commands ${SWEMU_BUILD_HOME}/bin)
add_executable(sw5cc main.c)
target_compile_definitions(sw5cc PRIVATE SWEMU_VERSION="${PROJECT_VERSION}" SWEMU_LLVM_VERSION="${SWEMU_LLVM_VERSION}")
target_link_libraries(sw5cc PRIVATE strict compiler_driver)
set_target_properties(sw5cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${commands}
    INSTALL_RPATH ${llvm_libdir} BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS sw5cc DESTINATION ${SWEMU_HOME}/bin)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS command/tool_table.h)
file(READ command/tool_table.h table)
string(REGEX MATCHALL "\nTOOL\\(\"[^\"]+" names "${table}")
list(TRANSFORM names REPLACE ".*\"" "")
list(REMOVE_ITEM names sw5cc)
file(MAKE_DIRECTORY ${commands})
foreach(name ${names})
    file(CREATE_LINK sw5cc ${commands}/${name} SYMBOLIC)
    install(FILES ${commands}/${name} DESTINATION ${SWEMU_HOME}/bin)
endforeach()

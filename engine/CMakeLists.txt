# libathread: the engine and everything that stands on it inside a user's program.
set(sources host/${CMAKE_SYSTEM_PROCESSOR}.S)
if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${sources})
    message(FATAL_ERROR "swemu has no context switch for ${CMAKE_SYSTEM_PROCESSOR}: see engine/host")
endif()
foreach(part chip abi engine ldm dma slave master check profile)
    file(GLOB_RECURSE part_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${part}/*.c)
    list(APPEND sources ${part_sources})
endforeach()
list(FILTER sources EXCLUDE REGEX "/master/(alignment|mpi)/[^/]*$") # libraries of their own
list(APPEND sources ${PROJECT_SOURCE_DIR}/text/file.c) # the rest of text/ needs GLib

# Unit tests link these objects, in which internal names are still visible.
add_library(runtime OBJECT ${sources})
set_target_properties(runtime PROPERTIES POSITION_INDEPENDENT_CODE OFF C_VISIBILITY_PRESET hidden)
target_compile_options(runtime PRIVATE -fPIE -ftls-model=local-exec -fno-omit-frame-pointer -fno-function-sections)
target_link_libraries(runtime PRIVATE strict PUBLIC PkgConfig::HWLOC Threads::Threads m ${CMAKE_DL_LIBS})
# Only its headers are needed here: see host/libdw.h.
find_path(LIBDW_HEADERS elfutils/libdw.h REQUIRED)
target_compile_options(runtime PRIVATE -idirafter${LIBDW_HEADERS})
set(image_script ${SWEMU_BUILD_HOME}/image.ld)
configure_file(${PROJECT_SOURCE_DIR}/ldm/image.ld ${image_script} COPYONLY)
target_link_options(runtime INTERFACE LINKER:-T,${image_script})

# A backtrace tells our frames from the user's by address, so these options of objcopy gather our code in one
# section, whose bounds the linker defines. See site_is_runtime.
set(gather_text .text .text.hot .text.unlikely .text.startup .text.exit)
list(TRANSFORM gather_text REPLACE ".+" "--rename-section=\\0=swemu_text")
set(SWEMU_GATHER_TEXT ${gather_text} PARENT_SCOPE)

# Users get one merged object whose internal names are local, so that theirs never clash with ours.
set(archive ${SWEMU_BUILD_HOME}/libathread.a)
add_custom_command(OUTPUT ${archive}
    COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:runtime> -o athread.o
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${gather_text} athread.o
    COMMAND ${CMAKE_AR} rcs ${archive} athread.o
    DEPENDS runtime $<TARGET_OBJECTS:runtime>
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(athread ALL DEPENDS ${archive})
install(FILES ${archive} ${image_script} DESTINATION ${SWEMU_HOME})

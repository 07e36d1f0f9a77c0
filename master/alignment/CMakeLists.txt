# libalignment: the wrappers of alignment.h. Each file is a member, which the linker takes only if it is needed.
add_library(alignment STATIC fortran.c heap.c new.c stack.c)
set_target_properties(alignment PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${SWEMU_BUILD_HOME})
target_compile_options(alignment PRIVATE -fexceptions -fno-function-sections -fno-sanitize=all)
target_link_libraries(alignment PRIVATE strict)
add_custom_command(TARGET alignment POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} ${SWEMU_GATHER_TEXT} $<TARGET_FILE:alignment> VERBATIM)
install(TARGETS alignment DESTINATION ${SWEMU_HOME})

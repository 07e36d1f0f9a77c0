# The chips' figures, for the compiler and the commands. The runtime compiles them itself.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(chips STATIC ${sources})
target_link_libraries(chips PRIVATE strict)

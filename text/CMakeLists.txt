# For the compiler and the commands. The runtime compiles file.c itself, since the rest needs GLib.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(text STATIC ${sources})
target_link_libraries(text PRIVATE strict PUBLIC PkgConfig::GLIB)

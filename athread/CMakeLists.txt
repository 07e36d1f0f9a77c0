# The SW26010's headers are installed beside the common ones. For another chip, its own folder is searched first.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h)
foreach(header ${headers})
    string(REGEX REPLACE "^sw26010/" "" installed ${header})
    configure_file(${header} ${SWEMU_BUILD_HOME}/include/${installed} COPYONLY)
    cmake_path(GET installed PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${SWEMU_HOME}/include/${folder})
endforeach()

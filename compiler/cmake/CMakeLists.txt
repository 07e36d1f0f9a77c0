# What other build systems need of us. Each file finds the installation from its own place, so it can be moved.
include(CMakePackageConfigHelpers)
set(package lib/cmake/swemu)

foreach(file swemuConfig.cmake toolchain.cmake launch)
    configure_file(${file} ${PROJECT_BINARY_DIR}/${package}/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/swemuConfigVersion.cmake
    COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${package}/ DESTINATION ${package} USE_SOURCE_PERMISSIONS)

configure_file(swemu.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/swemu.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/swemu.pc DESTINATION lib/pkgconfig)

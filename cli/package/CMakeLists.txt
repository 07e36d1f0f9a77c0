# What an installation holds besides the programs, and the Debian package.
install(FILES swemu.bash DESTINATION share/bash-completion/completions RENAME swemu)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples DESTINATION share/doc/swemu
    PATTERN *.o EXCLUDE)
file(GLOB readmes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README*.md)
install(FILES ${readmes} DESTINATION share/doc/swemu)
configure_file(install-manuals.cmake.in install-manuals.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install-manuals.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "swemu maintainers <swemu@localhost>" CACHE STRING "The package's Maintainer field")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Builds and runs SW26010 athread programs, unmodified, under Open MPI. It also
finds their DMA, LDM and race bugs, and estimates their cycles on the machine.")
# dpkg-shlibdeps finds the libraries that we link, but for libLLVM, which it may ascribe to llvm-dev's links and drop.
# The rest are what we run, and what users' programs link.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS libllvm${llvm_major}
    binutils clang-${llvm_major} g++ gcc libc6-dev libdw1 libhwloc-dev libopenmpi-dev make openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "flang-${llvm_major}, gdb, gfortran, libcmocka-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, clangd")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)

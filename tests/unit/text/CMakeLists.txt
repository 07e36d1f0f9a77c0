swemu_unit_test(${CMAKE_CURRENT_SOURCE_DIR}/file.c text)

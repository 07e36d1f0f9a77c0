# The half of `swemu profile` that lives in bin/swemu. The page's files are compiled into it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB page_files CONFIGURE_DEPENDS page/*)
add_library(profile_report STATIC ${sources} embedded.S)
set_source_files_properties(embedded.S PROPERTIES
    OBJECT_DEPENDS "${page_files}"
    INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/page)
target_link_libraries(profile_report PUBLIC cli PkgConfig::JANSSON m)

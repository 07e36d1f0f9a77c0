# The part of the checker that runs in the swemu command: records in, reports out.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(check_report STATIC ${sources} ${PROJECT_SOURCE_DIR}/abi/finding.c)
target_link_libraries(check_report PUBLIC cli)

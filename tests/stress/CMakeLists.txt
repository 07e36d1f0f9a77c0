# The quick form of each stress test. `run` starts the long forms.
file(GLOB scripts CONFIGURE_DEPENDS *.sh)
foreach(script ${scripts})
    cmake_path(GET script STEM name)
    if(NOT name STREQUAL "lib")
        swemu_test(stress/${name} TIMEOUT 600 COMMAND bash ${script})
    endif()
endforeach()

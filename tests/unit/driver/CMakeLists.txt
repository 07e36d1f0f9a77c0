file(GLOB tests CONFIGURE_DEPENDS *.c)
foreach(test ${tests})
    swemu_unit_test(${test} compiler_driver)
endforeach()

#!/bin/bash
# find_package(swemu) builds and tests a Sunway program in a project with an ordinary compiler.
. "$SWEMU_TESTS/harness/lib.sh"

cp -R "$SWEMU_TESTS/data/driver/package" "my project"
PATH=${PATH//$SWEMU_BUILD\/lib\/swemu\/bin:/}
cmake -S "my project" -B build -DCMAKE_PREFIX_PATH="$SWEMU_BUILD"
cmake --build build
run ctest --test-dir build --verbose
expect_status 0
expect_stdout "result 106 side 1 ranks 1 mode run [two words] [] [a;b]"
expect_stdout "result 106 side 1 ranks 2 mode run"
expect_stdout "result 106 side 1 ranks 1 mode check"

echo '#define OFFSET 200' >"my project/include/offset.h"
cmake --build build
run ctest --test-dir build --verbose -R one
expect_stdout "result 206"

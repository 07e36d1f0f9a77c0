#!/bin/bash
# sw5cc serves as CMake's compiler, and pkg-config describes the runtime.
. "$SWEMU_TESTS/harness/lib.sh"

cp "$SWEMU_TESTS"/data/driver/{toolchain,pair}/* .
cmake -S . -B by-file -DCMAKE_TOOLCHAIN_FILE="$SWEMU_BUILD/lib/cmake/swemu/toolchain.cmake"
cmake -S . -B by-name -DCMAKE_C_COMPILER=sw5cc.new -DCMAKE_ASM_COMPILER=sw5cc.new -DCMAKE_BUILD_TYPE=Release
for build in by-file by-name; do
    cmake --build "$build"
    expect_equal "$("$build/program")" "sum 85344"
done

export PKG_CONFIG_PATH=$SWEMU_BUILD/lib/pkgconfig
eval "flags=($(pkg-config --cflags --libs swemu))"
"$(pkg-config --variable=commands swemu)/sw5cc" -slave -c slave.c
gcc -w -std=gnu89 master.c slave.o "${flags[@]:?}" -o plain
run ./plain
expect_stdout "sum 85344"

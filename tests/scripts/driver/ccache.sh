#!/bin/bash
# ccache tells apart the objects of each --fma and --arch, and still finds an object again.
. "$SWEMU_TESTS/harness/lib.sh"

command -v ccache >/dev/null || skip "ccache is not installed"
export CCACHE_DIR=$PWD/cache
echo 'double scale(double x, double y) { return x * y + 1; }' >scale.c
touch -d yesterday scale.c

settings=("armv8-a on" "armv8-a off")
[ "$(uname -m)" != x86_64 ] || settings=("x86-64-v3 on" "x86-64-v3 off" "x86-64 off")
for setting in "${settings[@]}" "${settings[0]}"; do
    read -r arch fma <<<"$setting"
    SWEMU_ARCH=$arch SWEMU_FMA=$fma ccache sw5cc -slave -MD -c scale.c
    expect_contains scale.o "--arch $arch --fma $fma"
done
ccache --print-stats >statistics
expect_contains statistics $'preprocessed_cache_hit\t1'

# Under swemu run, also where ccache does not preprocess.
cp scale.c ready.i
touch -d yesterday ready.i
for file in scale.c ready.i; do
    for setting in "${settings[@]}"; do
        read -r arch fma <<<"$setting"
        CCACHE_SLOPPINESS=time_macros swemu run --arch "$arch" --fma "$fma" ccache sw5cc -c "$file" -o sloppy.o
        expect_contains sloppy.o "--arch $arch --fma $fma"
    done
done

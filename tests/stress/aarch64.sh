#!/bin/bash
# The runtime's unit tests, cross-built for AArch64 and run under qemu-user.
. "$SWEMU_TESTS/stress/lib.sh"

for tool in aarch64-linux-gnu-gcc qemu-aarch64 apt-get; do
    command -v "$tool" >/dev/null || skip "this needs Debian's gcc-aarch64-linux-gnu and qemu-user"
done

# Debian has no cross packages of these libraries. apt fetches the arm64 ones with a state of its own, so the
# host's packages and architectures stay as they are.
root=$SWEMU_BUILD/stress/arm64-root
libraries=$root/usr/lib/aarch64-linux-gnu
if [ ! -d "$root" ]; then
    mkdir -p lists/partial cache
    apt=(apt-get -q -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$PWD/lists"
        -o "Dir::Cache=$PWD/cache" -o Dir::State::status=/dev/null)
    if ! "${apt[@]}" update ||
        ! "${apt[@]}" download libhwloc-dev libhwloc15 libudev1 libcmocka-dev libcmocka0 \
            libdw1 libelf1 zlib1g liblzma5 libbz2-1.0; then
        skip "apt's sources have no arm64 packages"
    fi
    for package in *.deb; do
        dpkg-deb --extract "$package" unpacked
    done
    mkdir -p "$(dirname "$root")"
    mv unpacked "$root"
fi

export PKG_CONFIG_LIBDIR=$libraries/pkgconfig PKG_CONFIG_SYSROOT_DIR=$root
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu QEMU_SET_ENV=LD_LIBRARY_PATH=$libraries:$root/lib/aarch64-linux-gnu
test_runtime aarch64 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 \
    "-DCMAKE_C_FLAGS=-isystem $root/usr/include -isystem $root/usr/include/aarch64-linux-gnu" "-DCMAKE_EXE_LINKER_FLAGS=-Wl,-rpath-link,$libraries"

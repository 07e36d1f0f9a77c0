#!/bin/bash
# Every compiler name builds for the side that it should, and the unsupported ones say so.
. "$SWEMU_TESTS/harness/lib.sh"

cp "$SWEMU_TESTS"/data/driver/pair/* .

expect_sum() {
    run ./program
    expect_status 0
    expect_stdout "sum 85344"
    rm program
}

sw5cc.new -host -O3 -msimd -OPT:IEEE_arith=1:alias=disjoint -CG:pjump_all -ver 5.421-sw-gy433 -cpp -fPIC \
    -I/usr/sw-mpp/mpi2/include -c master.c -lm stale.o LNO:simd=1
sw5cc.old -LNO:simd=1 -ftz -keep -ffast-math -mp -Dinline="static inline" -c slave.c lmfast_slave
for linker in sw5cc swcc sw5CC sw5f90 mpicc mpiCC mpicxx mpif90 swg++453 swld453 swld453-fort mpiswgcc mpiswg++ \
    mpiswgfortran; do
    "$linker" -host -hybrid -static -allshare master.o slave.o -lm_slave -lslave -lswperf -lswlu_mpi -lmpich \
        -lmldm_1KB_slave -lmpifort -lfortran_slave -lffio_slave -L/no/such/folder -o program
    expect_sum
done

sw5gcc -mhost -mieee -c master.c
sw5gcc -mslave -c slave.c
swar rc libkernel.a slave.o
sw5gcc -mhybrid master.o -L. -lkernel -o program
expect_sum

sw5ld -r master.o slave.o -o both.o
echo 'int unused;' >header.h
run sw5cc both.o header.h /usr/sw-mpp/lib/libslave.a lmfast_slave -o program
expect_stderr "ignoring 'lmfast_slave'"
expect_sum

printf '\xef\xbb\xbf-o program\r\n"master.c" slave.o\r\n' >arguments
mpicc @arguments
readelf -d program >needed
expect_lacks needed libmpi
expect_sum

echo '__sw_slave__ __sw_host__ __SWEMU_SLAVE__ _SW_COMPILER_VERSION' >macros.c
expect_equal "$(sw5gcc -mslave -E -P macros.c | xargs)" "1 __sw_host__ 1 _SW_COMPILER_VERSION"
expect_equal "$(sw5cc -E -P - <macros.c | xargs)" "__sw_slave__ __sw_host__ __SWEMU_SLAVE__ 5421"

rm master.o
run sw5cc -### -c master.c
expect_status 0
expect_stderr "-std=gnu89"
[ ! -e master.o ] || fail "-### wrote an object"

# As in MPICH, -show prints a command that does the wrapper's work, and does not run it.
printf '#include <mpi.h>\nint main() { int flag; MPI_Initialized(&flag); return flag; }\n' >"uses mpi.c"
command=$(mpicc -show "uses mpi.c" -o shown)
[[ $command == "sw5cc 'uses mpi.c' -o shown -I"*" -lmpi"* && ! -e shown ]] || fail "-show gave: $command"
sh -c "$command"
./shown

refused() {
    local message=$1
    shift
    run "$@"
    expect_status 1
    expect_stderr "$message"
}
refused "-lswhgemmopt is a closed library" sw5cc both.o -lswhgemmopt
refused "is a closed library" sw5cc both.o /usr/sw/lib/libswhgemm.a
refused "unknown flag '-hots'" sw5cc -hots -c master.c
refused "cannot read missing.c" sw5cc -c missing.c
refused "cannot read missing.o" sw5cc both.o missing.o
refused "would overwrite the source file master.c" sw5cc -c master.c -o ./master.c
refused "C++ runs only on the master" sw5CC -slave -c slave.c
echo '#include <crts.h>' >next.c
refused SW26010-Pro sw5cc -c next.c
[ ! -e a.out ] || fail "a refused link wrote a program"

# Flags reach clang whole, whatever their bytes and however many there are.
echo 'int unused(int n) { int spare; return n; }' >flags.c
folder=$'a "b\' \\c\n\xb5 #d'
sw5cc -slave -c flags.c "-fdebug-compilation-dir=/$folder" <&-
python3 -c 'import os, sys; sys.exit(os.fsencode(sys.argv[1]) not in open("flags.o", "rb").read())' "/$folder" ||
    fail "a flag was changed on its way to clang"
mapfile -t many < <(yes -- -Wno-unused-variable | head -n 4000)
run sw5cc -slave -c flags.c "${many[@]}" -Werror=unused-variable
expect_failure
expect_stderr "unused variable 'spare'"

#!/bin/bash
# A crash inside swemu's own libraries is reported at the user's line, with the calls that were inlined there. That
# holds for both versions of DWARF, for a source with a relative path, and beside globals named like libdw's.
. "$SWEMU_TESTS/harness/lib.sh"

mkdir src elsewhere
cat >src/main.c <<'END'
#include <mpi.h>
#include <stdlib.h>
int dwarf_begin_elf, elf_begin;
static inline __attribute__((always_inline)) void crash(int in_mpi, void *bad)
{
    if (in_mpi) MPI_Cart_shift(MPI_COMM_WORLD, 0, 1, bad, bad);
    else elf_begin = posix_memalign(bad, 64, 64);
}
int main(int argc, char **argv)
{
    crash(argc > 1, (void *)(long)(8 * argc));
    return elf_begin;
}
END
for version in 4 5; do
    mpicc -O2 -gdwarf-$version src/main.c -o elsewhere/program
    for line in 6 7; do
        arguments=()
        [ $line = 7 ] || arguments=(mpi)
        (cd elsewhere && ./program "${arguments[@]}") 2>report && fail "the program did not crash"
        expect_contains report "$PWD/src/main.c:$line: error: segmentation fault"
        expect_contains report "    $line | "
        expect_contains report "in crash, rank 0"
        expect_contains report "src/main.c:11: note: called from main"
        expect_equal "$(grep -c 'called from' report)" "$(grep -c 'called from main' report)"
    done
done

#!/bin/bash
# Which chip a build is for, also when its only compilers are the MPI drivers, whose names both chips have.
. "$SWEMU_TESTS/harness/lib.sh"

cat >slave.c <<'END'
#include <slave.h>
void identify(int *chip)
{
#ifdef __SWEMU_PRO__
    if (_MYID == 0) *chip = 9;
#else
    if (_MYID == 0) *chip = 5;
#endif
}
END
cat >master.c <<'END'
#include <athread.h>
#include <stdio.h>
extern void SLAVE_FUN(identify)();
const char *compiler(void);
int chip;
int main(void)
{
    athread_init();
    athread_spawn(identify, &chip);
    athread_join();
    printf("%d %s\n", chip, compiler());
    return 0;
}
END
cat >compiler.h <<'END'
#ifdef __sw_host__
#define COMPILER "gcc"
#else
#define COMPILER "open64"
#endif
END
printf '#include "compiler.h"\nconst char *compiler(void) { return COMPILER; }\n' >compiler.c

# The same master objects serve both chips, and each sees its own chip's macros.
mpicc -c master.c compiler.c
mpicc -slave -c slave.c -o old.o
mpicc -mslave -c slave.c -o pro.o
ar rcs libcompiler.a compiler.o
expect_links() {
    "${@:2}" -o program
    expect_equal "$(bsub -b ./program)" "$1"
}
expect_links "5 open64" mpicc master.o compiler.o old.o
expect_links "9 gcc" mpicc master.o compiler.o pro.o
expect_links "9 gcc" mpicc master.o pro.o -L. -lcompiler
expect_links "9 gcc" mpicc master.c compiler.c pro.o
swar rcs both.o compiler.o pro.o
expect_links "9 gcc" swgcc -mdynamic master.o both.o
sh -c "$(mpicc -show master.o compiler.o pro.o -o shown)"
expect_equal "$(bsub -b ./shown)" "9 gcc"
swemu run --chip sw26010 mpicc -mslave -c slave.c -o forced.o
expect_links "5 open64" mpicc master.o compiler.o forced.o

# On the Pro, C++ names the kernel with its prefix, and is C++14.
cat >master.cpp <<'END'
#include <athread.h>
#include <memory>
extern "C" void slave_identify(int *);
int main()
{
    auto chip = std::make_unique<int>(0);
    athread_spawn(slave_identify, chip.get());
    athread_join();
    printf("%d\n", *chip);
}
END
run mpicxx -c master.cpp -o cxx.o
expect_equal "$status $(cat "$stderr")" "0 "
expect_links 9 mpicxx cxx.o pro.o

refused() {
    run "${@:2}"
    expect_status 1
    expect_stderr "$1"
}
refused "slave code for the SW26010-Pro, but old.o has slave code for the SW26010" mpicc master.o old.o pro.o
refused "slave code for the SW26010, but swgcc asks for the SW26010-Pro" swgcc master.o compiler.o old.o
refused "but --chip asks for the SW26010" env SWEMU_CHIP=sw26010 mpicc master.o compiler.o pro.o
refused "must be sw26010 or sw26010pro" env SWEMU_CHIP=sw9 swgcc -c master.c
ld -r master.o compiler.o -o joined.o
refused "since its command named no chip" mpicc joined.o pro.o
printf '#include <crts.h>\nint f(void) { return misspelt; }\n' >wrong.c
refused "undeclared identifier 'misspelt'" mpicc -c wrong.c
expect_lacks "$stderr" "crts.h"

refused "single-source C++" swuc master.cpp
refused "single-source C++" swg++ -mhybrid-coding master.cpp
refused "-mslave-bf16 is not supported" swgcc -mslave -mslave-bf16 -c slave.c
echo 'nop' >kernel.S
refused "assembly files are not supported on the SW26010-Pro" swgcc -mslave -c kernel.S
echo '#include <dma.h>' >descriptor.c
refused "dma.h is not supported on the SW26010-Pro" swgcc -mslave -c descriptor.c

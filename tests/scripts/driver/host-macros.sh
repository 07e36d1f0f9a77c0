#!/bin/bash
# No compiler shows a macro of the host's processor, and the system's types still have the host's layout.
. "$SWEMU_TESTS/harness/lib.sh"

host='x86|amd64|k8|__S?SSE|AVX|MMX|__BMI|__FMA__|POPCNT|__SEG_|aarch64|AARCH64|__ARM_'
arches=armv8-a
[ "$(uname -m)" != x86_64 ] || arches="x86-64 x86-64-v4"
printf '#include <%s.h>\n' stdio pthread setjmp fenv math mpi >headers.c
cp headers.c headers.cpp
echo '#include <endian.h>' >headers.S
echo end >empty.F90
for arch in $arches; do
    for compile in "sw5cc -slave headers.c" "mpiCC headers.cpp" "sw5cc headers.S" "sw5f90 empty.F90"; do
        read -ra words <<<"$compile"
        SWEMU_ARCH=$arch "${words[@]}" -dM -E >macros
        expect_contains macros __sw_64__
        expect_equal "$(cut -d' ' -f2 macros | grep -E '^__' | grep -E "$host" || true)" ""
    done
done

# A configure script's probe for the host's intrinsics fails, and the user's own -D counts.
printf '#include <%s.h>\n' immintrin arm_neon | while read -r line; do
    run sw5cc -E - <<<"$line"
    expect_failure
done
expect_equal "$(printf '#include <stdio.h>\n__x86_64__\n' | sw5cc -D__x86_64__=7 -E -P - | tail -1)" 7

cat >layout.c <<'END'
#define _GNU_SOURCE
#include <fcntl.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/sem.h>
#include <sys/stat.h>
#include <ucontext.h>
#define SIZE(type) printf(#type " %d\n", (int)sizeof(type))
#if defined(__SWEMU__) && (defined(__x86_64__) || defined(__SSE2__) || defined(__aarch64__))
#error "the host shows"
#endif
int main(void)
{
#ifdef NESTED
    void only_gcc_takes_this(void) {}
#endif
    SIZE(intptr_t); SIZE(struct stat); SIZE(jmp_buf); SIZE(fenv_t); SIZE(pthread_mutex_t); SIZE(pthread_attr_t);
    SIZE(pthread_rwlock_t); SIZE(ucontext_t); SIZE(struct sigcontext); SIZE(struct epoll_event); SIZE(float_t);
    SIZE(struct semid_ds); SIZE(struct flock); SIZE(time_t); SIZE(nlink_t); SIZE(siginfo_t);
    printf("%d %d %d\n", O_LARGEFILE, F_GETLK64, __BYTE_ORDER);
    return 0;
}
END
gcc layout.c -o native
sw5cc layout.c -o ours
expect_equal "$(./ours)" "$(./native)"
run sw5cc -DNESTED layout.c -o fallback
expect_stderr "compiled with GCC"
expect_equal "$(./fallback)" "$(./native)"

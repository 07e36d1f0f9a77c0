#!/bin/bash
# Assembly that swemu does not support on the SW26010-Pro is refused by name, at its line.
# shellcheck disable=SC2016 # the dollar signs are the assembler's
. "$SWEMU_TESTS/harness/lib.sh"

# Rows of command|statement|message.
while IFS='|' read -r command statement message; do
    printf 'void f(void)\n{\n__asm__("%s");\n}\n' "$statement" >bad.c
    read -ra words <<<"$command"
    run "${words[@]}" -c bad.c
    expect_status 1
    expect_equal "$(grep -F "bad.c:3: error: " "$stderr" | grep -cF -e "$message")" 1
done <<'END'
swgcc -mslave|putr $1, 3|'putr' is for register messages, which the SW26010-Pro does not have
swgcc -mslave|getc $1|'getc' is for register messages
swgcc -mslave|vldr $1, 0($2)|'vldr' is for register messages
swgcc -mslave|vlenma $32, $33, $34, $34; vlenma $32, $33, $35, $35|'vlenma', whose meaning on the SW26010-Pro is not known
swgcc -mslave|vshff $1, $2, 3, $4|'vshff', whose meaning on the SW26010-Pro is not known
swgcc -mslave|addl $1, $64, $2|'$64' is not a register
swgcc -mslave|rcid $1|'rcid' is an instruction of the master core
swgcc -mslave|ret|'ret' is not supported in an asm statement
swgcc -mhost|synp 3|'synp' is an instruction of the slave cores: compile this file with -mslave
swgcc -mhost|addl $1, $32, $2|'$32' is not a register
sw5cc -slave|rma $1, $2, $3|'rma' is an instruction of the SW26010-Pro, not of the SW26010
END

# A function that its file never calls may hold anything. Control registers are refused when they are used.
cat >slave.c <<'END'
static inline void unused(void) { __asm__("getr $1"); }
static long helper(void) { long x; __asm__("vlenmas $1, $2, $3, %0" : "=r"(x)); return x; }
inline void kernel_0(void) { helper(); }
void kernel_1(void) { __asm__("wcsr $1, 0xc4"); }
void kernel_2(void) { __asm__("wcsr $1, 0x92"); }
void kernel_3(void) { __asm__("wfpcr %0" : : "r"(1L << 43)); }
END
cat >master.c <<'END'
#include <crts.h>
void slave_kernel_0(void), slave_kernel_1(void), slave_kernel_2(void), slave_kernel_3(void);
int main(int count, char **arguments)
{
    void *kernels[] = {slave_kernel_0, slave_kernel_1, slave_kernel_2, slave_kernel_3};
    __real_athread_spawn(kernels[atoi(arguments[1])], 0, 1);
    return athread_join();
}
END
swgcc -mslave -O0 -c slave.c
swgcc -mslave -O2 -c slave.c
swgcc -mhybrid master.c slave.o -o program
while IFS='|' read -r kernel line message; do
    run swemu run ./program "$kernel"
    expect_failure
    expect_stderr "$message"
    expect_stderr "slave.c:$line"
done <<'END'
0|2|'vlenmas', whose meaning
1|4|wcsr to control register 0xc4, which serves to relocate slave code
2|5|wcsr to control register 0x92
3|6|bfloat16
END

echo 'void caller(void) { kernel_0(); }' >>slave.c
run swgcc -mslave -c slave.c
expect_status 1
expect_stderr "slave.c:2: error: swemu does not support 'vlenmas'"

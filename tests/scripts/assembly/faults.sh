#!/bin/bash
# Faults, findings and profiles name the lines of an assembly file.
# shellcheck disable=SC2016 # the dollar signs are the assembler's
. "$SWEMU_TESTS/harness/lib.sh"

sw5cc -host -c "$SWEMU_TESTS/programs/assembly/special/master.c" -o master.o

# kernel LINE...: builds ./program, with the first of these lines as line 2 of slave.S.
kernel() {
    printf '%s\n' '.comm word, 8; .globl kernel; kernel:' "$@" >slave.S
    sw5cc -slave -c slave.S
    sw5cc -hybrid master.o slave.o -o program
}

# expect_report VERB LINE KIND
expect_report() {
    run swemu "$1" ./program
    expect_failure
    grep -qE "^slave.S:$2: error: .*\[$3\]" "$stderr" || fail "no $3 at line $2"
}

# A frame counts toward the budget to the byte, and only under -b.
frame() {
    kernel "ldi \$1, $1" 'subl $sp, $1, $sp' 'stl $31, 0($sp)' 'addl $sp, $1, $sp' ret
}
frame 65024
./program
frame 65600
expect_report run 1 ldm-overflow
expect_stderr "frame of kernel (65600 bytes)"
bsub -I -n 1 -cgsp 64 ./program

kernel 'ldi $sp, -1024($sp)' 'bsr $26, kernel' 'ldi $sp, 1024($sp)' ret
expect_report run 1 ldm-overflow

kernel 'bsr $26, get_allocatable_size' 'srl $0, 1, $16' 'mov $16, $9' 'bsr $26, ldm_malloc' \
    'ldi $9, 512($9)' 'subl $sp, $9, $sp' 'addl $sp, $9, $sp' ret
expect_report run 1 ldm-overflow

kernel 'ldi $1, 8' 'ldl $2, 0($1)' 'stl $2, 8($1)' ret
expect_report run 3 crash

kernel 'ldl $1, word($gp) !gprel' 'ldi $2, 7' 'divl $2, $1, $2' 'stl $2, word($gp) !gprel' ret
if [ "$(uname -m)" = x86_64 ]; then
    expect_report run 4 crash
fi

kernel 'stw $31, -8($sp)' '1: ldw $1, -8($sp)' 'cmpeq $1, 2, $1' 'beq $1, 1b' ret
expect_report run '[345]' deadlock

kernel nop 'getr $1' ret
expect_report run 3 deadlock

kernel 'rcsr $1, 2' 'putr $1, $1' nop ret
expect_report run 3 message-to-self

kernel nop 'dma $31, $31, $31' ret
expect_report run 3 dma-size

kernel nop nop
expect_report run 3 unsupported
expect_stderr "without a ret"

kernel nop 'wfpcr $31' ret
expect_report run 3 unsupported

kernel 'ldi $2, word($gp) !gprel' 'updt $31, 0($2)' ret
expect_report run 3 unsupported

kernel halt 'ldl $1, 0($31)' 'stl $1, 8($31)'
./program

kernel 'rcsr $1, 0' 'stl $1, word($gp) !gprel' ret
expect_report check 3 race

kernel 'ldi $sp, -96($sp)' 'vstd $31, 8($sp)' 'ldi $sp, 96($sp)' ret
expect_report check 3 vector-unaligned

kernel 'ldi $16, 64' 'bsr $26, ldm_malloc' 'stl $31, 64($0)' ret
expect_report check 4 ldm-out-of-bounds

# A line of an included file is named as such.
printf '%s\n' nop nop 'getc $1' >part.h
kernel '#include "part.h"' ret
run ./program
expect_stderr "part.h:3: error:"

# The timing model costs instructions as written, although the host needs none of these. A load pairs with a
# multiply-add, and another multiply-add does not.
cycles() {
    kernel 'ldi $1, 1000' '1: .irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11' 'vmad $0, $0, $0, $\n' "$1" .endr \
        'subl $1, 1, $1' 'bgt $1, 1b' ret
    swemu profile ./program 2>&1 | tr -d , | sed -n 's/^kernel .*(\([0-9]*\) cycles)$/\1/p'
}
alone=$(cycles '')
expect_equal "$((($(cycles 'ldl $20, -8($sp)') - alone) / 2000))" 0
expect_equal "$((($(cycles 'vmad $0, $0, $0, $31') - alone + 500) / 1000))" 10
